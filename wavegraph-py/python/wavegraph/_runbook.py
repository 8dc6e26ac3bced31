"""Runbooks."""

from dataclasses import dataclass, field

from . import _native
from ._data import Record, Table
from ._records import Location, Phase


@dataclass(frozen=True, repr=False)
class RunbookNote(Record):
    """Something to know, or to have, before starting."""

    text: str
    phases: list[str]
    location: Location | None

    _brief = ("text",)


@dataclass(frozen=True, repr=False)
class Instruction(Record):
    """A sentence, and the lines of Bash that go with it."""

    kind: str
    text: str
    commands: list[str]

    _brief = ("kind", "text")


@dataclass(frozen=True, repr=False)
class RunbookStep(Record):
    """One step. Those of the same `stage` can run in parallel."""

    number: int
    stage: int
    title: str
    phases: list[str]
    automatic: bool
    instructions: Table[Instruction]

    _brief = ("number", "title")


@dataclass(frozen=True, repr=False)
class Runbook(Record):
    """The steps that bring a platform up from nothing, or take it down. A notebook shows it as a page."""

    version: int
    teardown: bool
    phases: Table[Phase]
    warnings: Table[RunbookNote]
    prerequisites: Table[RunbookNote]
    backups: Table[Instruction]
    steps: Table[RunbookStep]
    _runbook: _native.Runbook = field(compare=False)

    _brief = ("teardown", "steps", "warnings")

    def to_json(self) -> str:
        """What `wavegraph runbook --format json` prints."""
        return self._runbook.to_json()

    def to_markdown(self) -> str:
        """The page to follow."""
        return self._runbook.to_markdown()

    def to_script(self) -> str:
        """A Bash script that follows the steps. Raises `ImpossibleError` for a teardown."""
        return self._runbook.to_script()

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __str__(self) -> str:
        return self.to_markdown()
