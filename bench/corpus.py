"""The corpus cases, and the token count that every figure uses."""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOKEN = re.compile(r'//[^\n]*|(?s:/\*.*?\*/)|"(?:\\.|[^"\\\n])*"|\w+|\S')


@dataclass(frozen=True)
class Case:
    folder: Path
    command: list[str]
    signature: str
    tool: str
    accepted_by: str | None
    site: str | None = None  # FILE:LINE of a planted bug

    @property
    def name(self) -> str:
        return self.folder.name


def load(folder: Path) -> Case:
    facts = json.loads((folder / "case.json").read_text())
    command = shlex.split(facts["command"])
    return Case(folder, command, facts["signature"], facts["tool"], facts["accepted_by"], facts.get("site"))


def cases(group: str = "cases") -> list[Case]:
    return [load(path.parent) for path in sorted((ROOT / "corpus" / group).glob("*/case.json"))]


def count_tokens(text: str) -> int:
    """Words, string literals and punctuation marks, as tests/judge counts them."""
    return sum(not token.startswith(("//", "/*")) for token in TOKEN.findall(text))
