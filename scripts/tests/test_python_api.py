from pathlib import Path

import pytest

import python_api

PACKAGE = {
    "__init__.py": 'from ._parts import Phase, load\n__all__ = ["Phase", "load"]\n',
    "_native.pyi": "def hidden(text: str) -> None: ...\n",
    "_parts.py": """
from dataclasses import dataclass

@dataclass
class Phase:
    name: str
    wave: int
    def waits(self) -> list[str]: ...

def load(path: str, strict: bool = False) -> Phase: ...
""",
}


def package(project: Path, old: str = "", new: str = "") -> Path:
    directory = project / "wavegraph-py/python/wavegraph"
    directory.mkdir(parents=True)
    for name, text in PACKAGE.items():
        (directory / name).write_text(text.replace(old, new))
    return project


def breaks_after(scratch: Path, old: str, new: str) -> str:
    return "\n".join(python_api.breaks(package(scratch / "old"), package(scratch / "new", old, new)))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("load", "read", "load"),
        ("def waits", "def awaits", "Phase.waits"),
        ("    wave: int\n", "", "Phase.wave"),
        ("wave: int", "wave: int\n    kind: str", "added as required"),
        ("strict: bool", "exact: bool", "load(strict)"),
        ("= False", "= True", "default was changed"),
    ],
)
def test_a_break_is_named(tmp_path, old, new, expected):
    assert expected in breaks_after(tmp_path, old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [("wave: int", "wave: int\n    kind: str = ''"), ("= False", "= False, depth=1"), ("hidden", "other")],
)
def test_additions_and_private_changes_are_no_breaks(tmp_path, old, new):
    assert breaks_after(tmp_path, old, new) == ""
