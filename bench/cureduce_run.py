"""cureduce with default settings on a copy of a case."""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from corpus import ROOT, Case, count_tokens
from measure import Run, measure
from phases import Profile, profile_of


@dataclass
class Reduction:
    run: Run
    tokens: int
    own_cpu: float  # of the main process: parsing, reducers, scheduling, copying, SQLite
    own_peak_mb: int
    seconds: float  # by its own clock, which is virtual in a simulation
    profile: Profile
    finished: bool


def run_cureduce(
    case: Case, jobs: int, program: str = "cureduce", time_limit: int = 3000, keep_result: Path | None = None
) -> Reduction:
    with tempfile.TemporaryDirectory(prefix="cureduce-bench-") as scratch:
        work = Path(scratch) / "case"
        shutil.copytree(case.folder, work)
        options = ["-j", str(jobs), "--json", "-o", "result", "--db", "history.db", "--signature", case.signature]
        options += ["--time-limit", str(time_limit)]
        run = measure([str(ROOT / "build" / program), *options, "--", *case.command], work, 3600)
        output = (work / "output").read_text()
        summary = json.loads(next(line for line in output.splitlines() if line.startswith('{"')))
        tokens = count_tokens((work / "result" / "repro.cu").read_text())
        if keep_result:
            shutil.copytree(work / "result", keep_result)
        with closing(sqlite3.connect(work / "history.db")) as history:
            profile = profile_of(history, summary["seconds"])
            steps = history.execute("SELECT seconds, tokens FROM steps ORDER BY id").fetchall()
        run.curve = [(0.0, steps[0][1]), *steps, (run.wall, tokens)]
        run.probes = summary["probes"]
        own = summary["own_cpu_seconds"], summary["own_peak_mb"]
        return Reduction(run, tokens, *own, summary["seconds"], profile, summary["status"] == "reduced")
