"""Reduces planted cases, and has tests/judge check each result."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from corpus import ROOT, Case, load
from cureduce_run import run_cureduce
from libraries import PACKAGES, Program, install, set_up
from measure import measure
from plant import BUGS, plant

OUT = ROOT / "bench" / "out"
TUNED = ["cli11", "cutlass", "eigen", "json", "spirit", "thrust"]
TIME_LIMIT = 120
SIDE_BY_SIDE = 2  # of planting and judging, which are not timed


@dataclass
class Outcome:
    case: Case
    compile_seconds: float
    seconds: float
    tokens: int
    finished: bool
    false_origins: int
    names_the_bug: bool  # an origin is the planted line, or one of its declarations
    patch_seconds: float
    patched: bool

    @property
    def ratio(self) -> float:
        return self.seconds / self.compile_seconds

    @property
    def too_slow(self) -> bool:
        return self.seconds > max(15 * self.compile_seconds, 30)


def planted_case(program: Program, kind: str, seed: int) -> Case | None:
    """Cases are kept, and so is the folder of one that could not be made."""
    folder = OUT / "planted" / f"{program.name}-{kind}-{seed}"
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        plant(program, kind, seed, partial)
        partial.rename(folder)
    return load(folder) if (folder / "case.json").exists() else None


def planted_cases(chosen: list[Program], seeds: list[int]) -> list[Case]:
    set_up("need_toolkit", "13.2")
    for program in chosen:
        install(program)
    wanted = [(program, kind, seed) for program in chosen for kind in BUGS for seed in seeds]
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        return [case for case in pool.map(lambda key: planted_case(*key), wanted) if case]


def result_folder(case: Case) -> Path:
    return OUT / "results" / case.name


def reduce_case(case: Case, jobs: int, patch: bool) -> Outcome:
    plain = measure(["sh", "-c", 'ulimit -c 0; ! "$@"', "-", *case.command], case.folder, TIME_LIMIT)
    shutil.rmtree(result_folder(case), ignore_errors=True)
    ours = run_cureduce(case, jobs, time_limit=TIME_LIMIT, keep_result=result_folder(case), patch=patch)
    named = any(place == case.site or place.startswith("lib/checks.h:") for place in ours.places)
    checks = ours.false_origins, named, ours.patch_seconds, ours.patched
    return Outcome(case, plain.wall, ours.run.wall, ours.tokens, ours.finished, *checks)


def objection(case: Case) -> str | None:
    accepting = [PACKAGES / f"cuda-{case.accepted_by}/bin/nvcc"] if case.accepted_by else []
    judge = [sys.executable, ROOT / "tests/judge", case.folder, result_folder(case), *accepting]
    done = subprocess.run([str(word) for word in judge], capture_output=True, text=True, check=False)
    return done.stderr.strip() if done.returncode else None


def objections(cases: list[Case]) -> list[str]:
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        return [found for found in pool.map(objection, cases) if found]
