"""C-Vise at its best: a preprocessed .cpp file, and a test that replays only the failing tool."""

import json
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from corpus import Case, count_tokens
from measure import Run, measure

TEST = """#!/bin/bash
printf . >>{counter}
ulimit -c 0 -v 8000000
{exports}
mkdir -p k && cp {module_id} k/ && cp unit.cpp k/unit.ii || exit 1
{{ {replay}; }} >log 2>&1
status=$?
grep -v 'Internal Compiler Error' log | grep -q '): error' && exit 1
{check}
"""


def prepare(case: Case, work: Path) -> None:
    """Writes work/unit.cpp and work/test.sh."""
    source = work / "source"
    shutil.copytree(case.folder, source)
    (source / "k").mkdir()
    command = [*case.command, "-v", "-keep", "-keep-dir", "k"]
    log = subprocess.run(command, cwd=source, capture_output=True, text=True, timeout=300, check=False).stderr
    lines = [line[3:].strip() for line in log.splitlines() if line.startswith("#$ ")]
    steps = [shlex.split(line) for line in lines[-2 if case.tool == "ptxas" else -1 :]]
    front = steps[0]
    unit = next(word for word in front if word.endswith(".ii"))
    text = (source / unit).read_text(errors="replace")
    (work / "unit.cpp").write_text(re.sub(r"(?m)^(# \d.*|\s*)\n", "", text))
    front[front.index(unit)] = "k/unit.ii"
    front[0:1] = [Path(front[0]).name, "--error_limit", "1"]
    (source / "k" / "none.module_id").touch()
    segfault = "Segmentation fault" in case.signature
    script = work / "test.sh"
    script.write_text(
        TEST.format(
            counter=shlex.quote(str(work / "probes")),
            exports="\n".join(
                f"export {shlex.quote(line)}" for line in lines if re.match(r"(PATH|NVVMIR_LIBRARY_DIR)=", line)
            ),
            module_id=shlex.quote(str(source / "k")) + "/*.module_id",
            replay=" && ".join(f"timeout 60 {shlex.join(step)}" for step in steps),
            check="[ $status = 139 ]" if segfault else f"grep -qP {shlex.quote(case.signature)} log",
        )
    )
    script.chmod(0o755)


def run_cvise(write_files: Callable[[Path], None], cvise: str, jobs: int, limit: float) -> Run:
    """`write_files` puts unit.cpp and test.sh into a folder. Each run of the test adds a byte to `probes` there."""
    with tempfile.TemporaryDirectory(prefix="cvise-bench-") as scratch:
        work = Path(scratch)
        write_files(work)
        unit = work / "unit.cpp"
        samples = [(0.0, unit.read_bytes())]

        def sample(now: float) -> None:
            """Tokens are counted afterwards, so as not to take C-Vise's cores."""
            if now - samples[-1][0] < max(1, now / 50) and now <= limit:
                return
            start, text = time.time(), unit.read_bytes()
            if unit.stat().st_mtime < start - 0.1:  # or C-Vise may have written only a part of it
                samples.append((now, samples[-1][1] if text == samples[-1][1] else text))

        command = ["env", f"TMPDIR={work}", cvise, "--tidy", "--skip-key-off", "-n", str(jobs), "test.sh", "unit.cpp"]
        run = measure(command, work, limit, sample)
        samples.append((run.wall, unit.read_bytes() if run.finished else samples[-1][1]))
        counts = {text: count_tokens(text.decode(errors="replace")) for text in {text for _, text in samples}}
        run.curve = [(at, counts[text]) for at, text in samples]
        run.probes = (work / "probes").stat().st_size
        return run


def cached_run(case: Case, cvise: str, jobs: int, limit: float, cache: Path) -> Run:
    """A run that lasted `limit` seconds or finished: the one kept in `cache`, or else a new one."""
    kept = cache / f"{case.name}-{re.sub(r'[^A-Za-z0-9]+', '_', cvise)}-j{jobs}.json"
    if kept.exists():
        run = Run(**json.loads(kept.read_text()))
        if run.finished or run.wall >= limit:
            return run
    run = run_cvise(partial(prepare, case), cvise, jobs, limit)
    cache.mkdir(parents=True, exist_ok=True)
    kept.write_text(json.dumps(asdict(run)))
    return run
