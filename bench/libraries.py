"""The programs of corpus/libraries, which compile and use packaged libraries."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from corpus import ROOT

PACKAGES = ROOT / ".tools"


@dataclass(frozen=True)
class Program:
    path: Path
    needs: list[str]
    flags: str
    headers: list[str]

    @property
    def name(self) -> str:
        return self.path.stem


def load_program(path: Path) -> Program:
    facts = dict(re.findall(r"(?m)^// (needs|flags|headers): *(.*)", path.read_text()))
    flags = "-std=c++20 -arch=sm_80 -w " + facts["flags"].replace("$PACKAGES", str(PACKAGES))
    return Program(path, facts["needs"].split(), flags, facts["headers"].split())


def programs() -> list[Program]:
    return [load_program(path) for path in sorted((ROOT / "corpus" / "libraries").glob("*.cu"))]


def set_up(*call: str) -> None:
    """Calls a function of scripts/setup.sh."""
    subprocess.run(["bash", "-ec", '. scripts/setup.sh; "$@"', "-", *call], cwd=ROOT, check=True)


def install(program: Program) -> None:
    if program.needs[:1] == ["conda"]:
        set_up("from_conda_forge", program.needs[1].split("=")[0], "--no-deps", *program.needs[1:])
    else:
        set_up("need_packages", *program.needs)
