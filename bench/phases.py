"""Where the wall time of a reduction went, from its database."""

import sqlite3
from dataclasses import astuple, dataclass

PHASES = ["first nvcc run", "reading", "lone probes", "between probes", "other probes", "check and report"]
LONE = {"drop-unused", "use-instance", "lift-statement", "keep-site", "cut-after-site", "check"}


@dataclass
class Profile:
    first_run: float  # the user's own command, which must fail before there is anything to reduce
    reading: float  # from then to the first probe
    lone: float  # the pruning guesses and checks, each of which needs the verdict of the last
    between: float  # no probe runs: parsing, reducers, libclang and --xref
    shared: float  # the probes that workers can share
    ending: float  # after the last step

    def phases(self) -> tuple[float, ...]:
        return astuple(self)

    def bound(self, workers: int) -> float:
        """The speed-up if the workers shared their probes perfectly. The profile must be of one worker."""
        whole = sum(self.phases())
        return whole / (whole - self.shared + self.shared / workers)


def covered(spans: list[tuple[float, float]]) -> float:
    """The time in which at least one span lasts."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(0.0, end - max(start, reached))
        reached = max(reached, end)
    return total


def profile_of(history: sqlite3.Connection, seconds: float) -> Profile:
    first_run = history.execute("SELECT json_extract(setup, '$.seconds') FROM reductions").fetchone()[0]
    last_step = history.execute("SELECT max(seconds) FROM steps").fetchone()[0]
    probes = history.execute("SELECT started, started + seconds, reducer FROM probes").fetchall()
    first_probe = min(start for start, _, _ in probes)
    probing = covered([(start, end) for start, end, _ in probes])
    lone = covered([(start, end) for start, end, reducer in probes if reducer in LONE])
    between = last_step - first_probe - probing
    return Profile(first_run, first_probe - first_run, lone, between, probing - lone, seconds - last_step)
