"""Size against time as an SVG: one panel a case, both axes logarithmic."""

from math import log10

Curve = list[tuple[float, int]]

WIDTH, HEIGHT, LEFT, TOP, COLUMNS = 170, 120, 42, 56, 4
PANEL_WIDTH, PANEL_HEIGHT = WIDTH + LEFT + 10, HEIGHT + 52
COLOURS = {"cureduce": "#1a7f37", "C-Vise": "#bc4c00"}


def x_of(seconds: float) -> float:
    return WIDTH * log10(max(seconds, 1)) / 3


def y_of(tokens: int) -> float:
    return HEIGHT * (1 - (log10(max(tokens, 5)) - 0.7) / 5.8)


def stairs(curve: Curve, colour: str) -> str:
    path = f"M0 {y_of(curve[0][1]):.0f}"
    drawn = None
    for seconds, tokens in curve:
        point = f"H{x_of(seconds):.0f}V{y_of(tokens):.0f}"
        path += point if point != drawn else ""
        drawn = point
    end = f'<circle cx="{x_of(curve[-1][0]):.0f}" cy="{y_of(curve[-1][1]):.0f}" r="2.5" fill="{colour}"/>'
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.8"/>{end}'


def panel(index: int, name: str, curves: dict[str, Curve]) -> str:
    x, y = LEFT + index % COLUMNS * PANEL_WIDTH, TOP + index // COLUMNS * PANEL_HEIGHT
    parts = [f'<g transform="translate({x} {y})"><text y="-8" font-weight="bold">{name}</text>']
    for tokens, label in ((10, "10"), (1000, "1k"), (100_000, "100k")):
        parts.append(f'<path d="M0 {y_of(tokens):.0f}H{WIDTH}" stroke="#ddd"/>')
        parts.append(f'<text x="-5" y="{y_of(tokens) + 4:.0f}" text-anchor="end">{label}</text>')
    for seconds in (1, 10, 100, 1000):
        parts.append(f'<path d="M{x_of(seconds):.0f} 0V{HEIGHT}" stroke="#ddd"/>')
        parts.append(f'<text x="{x_of(seconds):.0f}" y="{HEIGHT + 14}" text-anchor="middle">{seconds} s</text>')
    parts += [stairs(curve, COLOURS[tool]) for tool, curve in curves.items()]
    return "\n".join(parts) + "</g>"


def plot(cases: dict[str, dict[str, Curve]]) -> str:
    width, height = COLUMNS * PANEL_WIDTH + 14, TOP + -(-len(cases) // COLUMNS) * PANEL_HEIGHT - 24
    legend = " and ".join(f'<tspan fill="{hue}" font-weight="bold">{tool}</tspan>' for tool, hue in COLOURS.items())
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"',
            ' font-family="sans-serif" font-size="11" fill="#333"><rect width="100%" height="100%" fill="white"/>',
            f'<text x="{LEFT}" y="22" font-size="14">Tokens left against wall time, for {legend}</text>',
            *(panel(index, name, curves) for index, (name, curves) in enumerate(cases.items())),
            "</svg>\n",
        ]
    )
