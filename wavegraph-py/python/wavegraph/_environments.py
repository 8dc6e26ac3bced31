"""Environments, and what was left out of them."""

from dataclasses import dataclass, field
from typing import Literal

from ._data import Record
from ._records import Location


@dataclass(frozen=True, repr=False)
class Environment(Record):
    """Roots and the inputs that they run with. `phases` are ids; a phase may be in several environments."""

    name: str
    verdict: Literal["blocked", "at-risk", "likely", "comes-up"]
    roots: list[str] = field(hash=False)
    phases: list[str] = field(hash=False)

    _brief = ("name", "verdict")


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
