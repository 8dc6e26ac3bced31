"""Proposed changes to files: fixes and state splits."""

from dataclasses import dataclass, field

from . import _native
from ._data import Record, Table
from ._plan import Answer
from ._records import Finding, Location
from ._signals import uninterrupted


class Changes:
    """Changes to a repository's files. Nothing is written until `write`. It is false when empty."""

    def __init__(self, changes: _native.Changes) -> None:
        self._changes = changes

    @property
    def paths(self) -> list[str]:
        """The files that would change, from the top of the repository."""
        return self._changes.paths()

    @property
    def diff(self) -> str:
        """The changes as a unified diff."""
        return self._changes.diff()

    def write(self) -> None:
        """Write all the files or none. Raises `WriteError` if one has changed since it was read."""
        with uninterrupted():
            self._changes.write()

    def __bool__(self) -> bool:
        return bool(self.paths)

    def __repr__(self) -> str:
        return f"Changes(paths=<{len(self.paths)}>)"


@dataclass(frozen=True, repr=False)
class Proposal(Answer):
    """A result that would change files. Its `str` says what and why."""

    _changes: Changes

    @property
    def changes(self) -> Changes:
        """The files that it would change."""
        return self._changes

    @property
    def diff(self) -> str:
        """The changes as a unified diff."""
        return self._changes.diff

    def write(self) -> None:
        """Write all the files or none. Load the repository again to see the result."""
        self._changes.write()


@dataclass(frozen=True, repr=False)
class FixStep(Record):
    """One edit of a fix. `obstacle` says why it is left to a person."""

    summary: str
    location: Location | None
    obstacle: str | None

    _brief = ("summary",)


@dataclass(frozen=True, repr=False)
class Fix(Proposal):
    """Edits that mend the order. `remaining` holds the findings that would be left."""

    version: int
    steps: Table[FixStep]
    notes: list[str]
    needs_second_run: bool
    by_hand: Table[FixStep]
    remaining: Table[Finding]
    next_run: Table[FixStep] = field(default_factory=lambda: Table(FixStep, ()))

    _brief = ("steps", "by_hand", "remaining")


@dataclass(frozen=True, repr=False)
class SplitState(Record):
    """One state after a split. `existing` says that it keeps the directory and backend."""

    dir: str
    existing: bool
    resources: list[str]
    remote_modules: list[str]

    _brief = ("dir", "resources")


@dataclass(frozen=True, repr=False)
class SplitLink(Record):
    """A dependency between two Terraform blocks. A `strict` one needs a state boundary."""

    from_: str
    to: str
    strict: bool
    reason: str
    location: Location | None

    _brief = ("from_", "to", "strict")


@dataclass(frozen=True, repr=False)
class SplitMove(Record):
    """A block that goes to another state, and the chain that forces it to."""

    address: str
    state: int
    reason: str
    chain: Table[SplitLink]

    _brief = ("address", "state")


@dataclass(frozen=True, repr=False)
class SplitValue(Record):
    """A value that one state reads from an earlier one. Both are indices of the states."""

    address: str
    from_: int
    to: int

    _brief = ("address", "from_", "to")


@dataclass(frozen=True, repr=False)
class SplitCopy(Record):
    """A new directory that holds one state's part of a divided module."""

    module: str
    dir: str
    blocks: int

    _brief = ("module", "dir")


@dataclass(frozen=True, repr=False)
class BlastRadius(Record):
    """The most blocks that one apply can touch, without a split and with it."""

    before: int
    after: int

    _brief = ("before", "after")


@dataclass(frozen=True, repr=False)
class SplitCut(Record):
    """A split that is proposed and not made, with the command that makes it."""

    command: str
    states: Table[SplitState]
    values: Table[SplitValue]
    copies: Table[SplitCopy]
    blast_radius: BlastRadius

    _brief = ("command", "states", "values")


@dataclass(frozen=True, repr=False)
class Split(Proposal):
    """One Terraform state as the fewest that can each be applied in one run, in apply order."""

    version: int
    states: Table[SplitState]
    proof: Table[SplitLink]
    moves: Table[SplitMove]
    script: str | None
    notes: list[str]
    values: Table[SplitValue] = field(default_factory=lambda: Table(SplitValue, ()))
    copies: Table[SplitCopy] = field(default_factory=lambda: Table(SplitCopy, ()))
    blast_radius: BlastRadius = BlastRadius(0, 0)
    cuts: Table[SplitCut] = field(default_factory=lambda: Table(SplitCut, ()))

    _brief = ("states", "moves")
