"""Plain data: what a check finds, and the parts of other results."""

from dataclasses import dataclass, field
from typing import Literal

from ._data import Record

Outcome = Literal["blocked", "race", "silent", "fragile", "heals", "manual", "advice"]


@dataclass(frozen=True, repr=False)
class Location(Record):
    """A place in the repository. `file` has `/` between its parts; lines and columns count from 1."""

    file: str
    line: int
    column: int

    _brief = ("file", "line")

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, repr=False)
class Phase(Record):
    """Something applied as a whole. `parent` is the id of the phase that creates it."""

    id: str
    kind: str
    name: str
    parent: str | None
    wave: int | None
    cluster: str | None
    namespace: str | None
    location: Location | None

    _brief = ("kind", "name")


@dataclass(frozen=True, repr=False)
class Wait(Record):
    """The phase `from_` waits for the phase `to`. Both are ids."""

    from_: str
    to: str
    reason: str
    location: Location | None

    _brief = ("from_", "to", "reason")


@dataclass(frozen=True, repr=False)
class Finding(Record):
    """Something that would go wrong on a cold start. `phase` is the id of the one with the unmet need."""

    rule: str
    outcome: Outcome
    message: str
    phase: str | None
    need: str | None
    providers: list[str] = field(hash=False)
    location: Location
    cycle: list[Wait] = field(hash=False)
    notes: list[str] = field(hash=False)
    help: str

    _brief = ("outcome", "rule", "phase")

    def __str__(self) -> str:
        return f"{self.location}: {self.outcome}[{self.rule}]: {self.message}"


@dataclass(frozen=True, repr=False)
class Prerequisite(Record):
    """Something needed that nothing in the repository provides."""

    need: str
    phases: list[str] = field(hash=False)
    location: Location
    hint: str | None

    _brief = ("need", "phases")


@dataclass(frozen=True, repr=False)
class BlindSpot(Record):
    """Content that could not be read, and so was not judged."""

    phase: str
    reason: str
    location: Location

    _brief = ("phase", "reason")


@dataclass(frozen=True, repr=False)
class Verdict(Record):
    """A loop in a `Graph`: each phase of `cycle` waits for the next, and the last for the first."""

    outcome: Outcome
    phase: str
    need: str | None
    cycle: list[str] = field(hash=False)

    _brief = ("outcome", "phase", "need")


@dataclass(frozen=True, repr=False)
class Rule(Record):
    """One kind of finding. `explanation` is Markdown."""

    id: str
    summary: str
    explanation: str

    _brief = ("id",)

    def _repr_markdown_(self) -> str:
        return f"# {self.id}\n\n{self.explanation}"


@dataclass(frozen=True, repr=False)
class Download(Record):
    """One thing that `fetch` tried to get. `error` is None if it did."""

    source: str
    error: str | None

    _brief = ("source", "error")
