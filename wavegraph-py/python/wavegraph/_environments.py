"""Environments, the causes of their verdicts, and what was left out of them."""

from dataclasses import dataclass, field
from typing import Literal

from ._data import Record
from ._records import Location, Outcome


@dataclass(frozen=True, repr=False)
class Environment(Record):
    """Roots and the inputs that they run with. `phases` are ids; a phase may be in several environments."""

    name: str
    verdict: Literal["blocked", "at-risk", "likely", "comes-up"]
    roots: list[str] = field(hash=False)
    phases: list[str] = field(hash=False)

    _brief = ("name", "verdict")


@dataclass(frozen=True, repr=False)
class Cause(Record):
    """The findings that one change would mend. `findings` are their places in `Platform.findings`."""

    id: int
    outcome: Outcome
    summary: str
    findings: list[int] = field(hash=False)
    holds_up: int
    environments: list[str] = field(hash=False)

    _brief = ("id", "outcome", "summary", "holds_up")


@dataclass(frozen=True, repr=False)
class Skipped(Record):
    """Something that could be taken for an entry point, and was not read."""

    path: str
    reason: str

    _brief = ("path", "reason")


@dataclass(frozen=True, repr=False)
class ReadWarning(Record):
    """A sign that the repository was not read as its owner meant, such as a key that has no effect."""

    message: str
    location: Location | None

    _brief = ("message",)
