"""Crashes of NVRTC and Clang, for cureduce and for C-Vise.

C-Vise gets the preprocessed text that cureduce starts from, and a test that starts the failing tool and nothing else.
"""

import os
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from corpus import ROOT, count_tokens
from measure import Run, measure

CUDA = Path(os.environ.get("CUDA", "/usr/local/cuda"))
TEST = """#!/bin/bash
printf . >>{counter}
ulimit -c 0 -v 8000000
export LD_LIBRARY_PATH={cuda}/lib64 LLVM_DISABLE_SYMBOLIZATION=1
{check}
"""
CHECKS = {
    "nvrtc_tiles": f"timeout 60 {ROOT}/build/cureduce-nvrtc libnvrtc.so -w -std=c++20 -arch=sm_90 -default-device"
    " unit.cpp 2>/dev/null; [ $? = 139 ]",
    "clang_clock": "timeout 60 clang++-14 -cc1 -triple nvptx64-nvidia-cuda -aux-triple x86_64-pc-linux-gnu"
    " -fcuda-is-device -target-cpu sm_70 -fgnuc-version=4.2.1 -fcxx-exceptions -fexceptions -std=c++17 -O2 -w"
    " '-D__host__=__attribute__((host))' '-D__device__=__attribute__((device))' '-D__global__=__attribute__((global))'"
    " -ferror-limit 1 -S -o /dev/null -x cuda unit.cpp 2>&1 | grep -q 'Undefined external symbol'",
}


@dataclass
class Contest:
    name: str
    ours: Run
    tokens: int
    start: str

    def write_files(self, work: Path) -> None:
        (work / "unit.cpp").write_text(self.start)
        test = TEST.format(counter=shlex.quote(str(work / "probes")), cuda=CUDA, check=CHECKS[self.name])
        (work / "test.sh").write_text(test)
        (work / "test.sh").chmod(0o755)


def reduce_kind(name: str, jobs: int) -> Contest:
    """Runs the command on the first line of a program in corpus/kinds."""
    with tempfile.TemporaryDirectory(prefix="cureduce-bench-") as scratch:
        work, cureduce = Path(scratch), str(ROOT / "build" / "cureduce")
        source = Path(shutil.copy(ROOT / "corpus" / "kinds" / f"{name}.cu", work))
        line = source.read_text().splitlines()[0].removeprefix("// cureduce").replace("$CUDA", str(CUDA))
        run = measure([cureduce, "-j", str(jobs), "--no-patch", *shlex.split(line)], work, 3600)
        start = subprocess.run([cureduce, "show", "1"], cwd=work, capture_output=True, text=True, check=True).stdout
        return Contest(name, run, count_tokens((work / f"{name}.repro" / "repro.cu").read_text()), start)
