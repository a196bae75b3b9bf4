"""Makes a crash case whose bug lies at a random place inside a real library. It needs nvcc 13.0.

The kind says where the bug goes:
  unused    in a function that the program does not use; cudafe++ dies while reading the header
  reached   in a function that the program uses; the front end dies when that is instantiated
  device    in a function that a kernel uses; cicc dies

The same program, kind, seed and library version give the same case.
"""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from libraries import Program


@dataclass(frozen=True)
class Bug:
    declarations: str
    statement: str
    signature: str


BUGS = {
    "unused": Bug(
        "using Cell = struct { int id; };\n",
        "static_cast<Cell *>(nullptr)->~Cell();",
        "find_allocated_name_reference",
    ),
    "reached": Bug(
        "__host__ __device__ float join(float, float);\n"
        "template <class... A> __host__ __device__ bool joins(A...) requires requires(A... a) { join(a...); }"
        " { return true; }\n"
        "template <class T> __host__ __device__ bool check(T)"
        " { return joins(T(), T()) && requires { joins(T(), T()); }; }\n",
        "if (!__builtin_is_constant_evaluated()) ::check(1.f);",
        "(?m)^Segmentation fault",
    ),
    "device": Bug(
        "struct Spot { int row, column; };\n"
        "struct Mark { Spot at; };\n"
        "template <class T> __host__ __device__ constexpr int mark(T t)"
        " { Mark m{t > 0 ? Spot{7, t} : Spot{}}; return m.at.column; }\n",
        "if (!__builtin_is_constant_evaluated()) ::mark(1);",
        "(?m)^Segmentation fault",
    ),
}
MOST_TRIES = 12


def run(command: str, folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["bash", "-c", f"ulimit -c 0 -v 8000000; {command}"],
        cwd=folder,
        timeout=900,
        text=True,
        errors="replace",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )


def must(command: str, folder: Path) -> str:
    done = run(command, folder)
    if done.returncode:
        raise RuntimeError(f"{command} fails:\n{done.stdout[-2000:]}")
    return done.stdout


def copy_headers(flags: str, folders: list[str], case: Path) -> None:
    inside = re.compile(rf".*/include/(?:.*?/)??((?:{'|'.join(folders)})/.*)")
    for word in set(must(f"nvcc {flags} -M program.cu", case).split()):
        if found := inside.fullmatch(os.path.normpath(word)):
            (case / "lib" / found[1]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(word, case / "lib" / found[1])


def lines_with_code(assembly: str) -> set[tuple[str, int]]:
    files = {n: os.path.normpath(name) for n, name in re.findall(r'\.file\s+(\d+) (?:"[^"]*" )?"([^"]*)"', assembly)}
    return {(files[n][files[n].find("lib/") :], int(line)) for n, line in re.findall(r"\.loc\s+(\d+) (\d+)", assembly)}


def returns_in(preprocessed: str) -> list[tuple[str, int]]:
    """The library's lines that start a return statement, where another statement may go before it."""
    found, name, number, previous = set(), "", 0, ""
    for line in preprocessed.split("\n"):
        if marker := re.match(r'# (\d+) "([^"]*)"', line):
            name, number = os.path.normpath(marker[2]), int(marker[1])
            continue
        if name.startswith("lib/") and re.match(r"\s*return\b", line) and previous.endswith(("{", ";", "}")):
            found.add((name, number))
        previous, number = line.strip() or previous, number + 1
    return sorted(found)


def sites(kind: str, flags: str, case: Path) -> list[tuple[str, int]]:
    if kind == "device":
        must(f"nvcc {flags} -G -ptx program.cu -o listing", case)
    else:
        must(f"nvcc {flags} -cuda program.cu -o host.ii && g++ -std=c++20 -w -g1 -S host.ii -o listing", case)
    used = lines_with_code((case / "listing").read_text(errors="replace"))
    for name in ("listing", "host.ii"):
        (case / name).unlink(missing_ok=True)
    return [
        site for site in returns_in(must(f"nvcc {flags} -E program.cu", case)) if (site in used) != (kind == "unused")
    ]


def failing_tool(bug: Bug, flags: str, case: Path) -> str | None:
    """None unless the planted bug is all that is wrong."""
    output = run(f"nvcc {flags} -v -c program.cu -o /dev/null", case).stdout
    last_step = [line for line in output.split("\n") if line.startswith("#$ ")][-1]
    if not re.search(bug.signature, output) or "): error" in output:
        return None
    return Path(shlex.split(last_step)[1]).name


def plant(program: Program, kind: str, seed: int, case: Path) -> None:
    """Fills a new folder with the program and a copy of its library's headers. It gets a case.json unless the
    program has no place for the bug."""
    bug = BUGS[kind]
    case.mkdir(parents=True)
    shutil.copyfile(program.path, case / "program.cu")
    copy_headers(program.flags, program.headers, case)
    flags = ("-isystem lib " if seed % 2 else "-Ilib ") + re.sub(r" -I\S+", "", program.flags)
    (case / "lib/checks.h").write_text("#pragma once\n" + bug.declarations)
    candidates = sites(kind, flags, case)
    random.Random(seed).shuffle(candidates)
    for name, number in candidates[:MOST_TRIES]:
        original = (case / name).read_bytes()
        lines = original.split(b"\n")
        lines[number - 1] = bug.statement.encode() + lines[number - 1]
        (case / name).write_bytes(b"#include <checks.h>\n" + b"\n".join(lines))
        if tool := failing_tool(bug, flags, case):
            facts = {
                "command": shlex.join(["nvcc", *flags.split(), "-c", "program.cu", "-o", "program.o"]),
                "signature": bug.signature,
                "tool": tool,
                "accepted_by": None if kind == "reached" else "13.2",
                "site": f"{name}:{number + 1}",
            }
            (case / "case.json").write_text(json.dumps(facts, indent=2) + "\n")
            return
        (case / name).write_bytes(original)
