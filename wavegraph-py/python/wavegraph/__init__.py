"""Would this infrastructure repository come up from nothing, and in what order?

`load` reads a repository into a `Platform`; a `Graph` is its model, or one that you build yourself.
"""

from . import _native
from ._changes import (
    BlastRadius,
    Changes,
    Fix,
    FixStep,
    Split,
    SplitCopy,
    SplitCut,
    SplitLink,
    SplitMove,
    SplitState,
    SplitValue,
)
from ._data import Table
from ._environments import Cause, Environment, ReadWarning, Skipped
from ._errors import (
    ConfigError,
    ImpossibleError,
    InvalidError,
    NothingFoundError,
    ReadError,
    UnknownNameError,
    WavegraphError,
    WriteError,
)
from ._functions import catalog_entry, catalog_names, explain, learn_chart, load, restore, rules
from ._graph import Graph
from ._graph_records import Edge, Need, Provision, Renumbering, StateSplit, Unit, UnitEdge
from ._plan import Chain, Impact, Plan, Reasons, Remedy, ResourceUse, Supply
from ._platform import Findings, Platform
from ._records import (
    Assumption,
    BlindSpot,
    Download,
    Finding,
    Location,
    Object,
    Outcome,
    Phase,
    Prerequisite,
    Rule,
    Verdict,
    Wait,
)
from ._resources import Resource, RetryPolicy
from ._runbook import Instruction, Runbook, RunbookNote, RunbookStep

__version__: str = _native.VERSION

__all__ = [
    "Assumption",
    "BlastRadius",
    "BlindSpot",
    "Cause",
    "Chain",
    "Changes",
    "ConfigError",
    "Download",
    "Edge",
    "Environment",
    "Finding",
    "Findings",
    "Fix",
    "FixStep",
    "Graph",
    "Impact",
    "ImpossibleError",
    "Instruction",
    "InvalidError",
    "Location",
    "Need",
    "NothingFoundError",
    "Object",
    "Outcome",
    "Phase",
    "Plan",
    "Platform",
    "Prerequisite",
    "Provision",
    "ReadError",
    "ReadWarning",
    "Reasons",
    "Remedy",
    "Renumbering",
    "Resource",
    "ResourceUse",
    "RetryPolicy",
    "Rule",
    "Runbook",
    "RunbookNote",
    "RunbookStep",
    "Skipped",
    "Split",
    "SplitCopy",
    "SplitCut",
    "SplitLink",
    "SplitMove",
    "SplitState",
    "SplitValue",
    "StateSplit",
    "Supply",
    "Table",
    "Unit",
    "UnitEdge",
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
