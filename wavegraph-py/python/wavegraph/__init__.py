"""Would this infrastructure repository come up from nothing, and in what order?

`load` reads a repository into a `Platform`; `Graph` plans phases that you describe yourself.
"""

from . import _native
from ._changes import Changes, Fix, FixStep, Split, SplitLink, SplitMove, SplitState
from ._data import Table
from ._errors import (
    ConfigError,
    ImpossibleError,
    NothingFoundError,
    ReadError,
    UnknownNameError,
    WavegraphError,
    WriteError,
)
from ._functions import catalog_entry, catalog_names, explain, learn_chart, load, restore, rules
from ._graph import Graph
from ._plan import Chain, Impact, Plan, Reasons, Remedy
from ._platform import Findings, Platform
from ._records import (
    BlindSpot,
    Download,
    Finding,
    Location,
    Outcome,
    Phase,
    Prerequisite,
    Rule,
    Verdict,
    Wait,
)
from ._runbook import Instruction, Runbook, RunbookNote, RunbookStep

__version__: str = _native.VERSION

__all__ = [
    "BlindSpot",
    "Chain",
    "Changes",
    "ConfigError",
    "Download",
    "Finding",
    "Findings",
    "Fix",
    "FixStep",
    "Graph",
    "Impact",
    "ImpossibleError",
    "Instruction",
    "Location",
    "NothingFoundError",
    "Outcome",
    "Phase",
    "Plan",
    "Platform",
    "Prerequisite",
    "ReadError",
    "Reasons",
    "Remedy",
    "Rule",
    "Runbook",
    "RunbookNote",
    "RunbookStep",
    "Split",
    "SplitLink",
    "SplitMove",
    "SplitState",
    "Table",
    "UnknownNameError",
    "Verdict",
    "Wait",
    "WavegraphError",
    "WriteError",
    "catalog_entry",
    "catalog_names",
    "explain",
    "learn_chart",
    "load",
    "restore",
    "rules",
]
