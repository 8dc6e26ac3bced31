"""A repository that has been read and judged."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._changes import Changes, Fix, Split
from ._data import StrPath, Table, inside, listed
from ._errors import UnknownNameError
from ._plan import Chain, Impact, Plan, Reasons
from ._records import BlindSpot, Download, Finding, Outcome, Phase, Prerequisite
from ._runbook import Runbook

if TYPE_CHECKING:
    import networkx
    import pandas


class Findings(Table[Finding]):
    """A platform's findings, gravest first. A notebook shows them as a table."""

    def __init__(self, rows: Iterable[Mapping[str, Any]], html: str) -> None:
        super().__init__(Finding, rows)
        self._html = html

    def _repr_html_(self) -> str:
        return self._html


class Platform:
    """A repository as it was when `load` read it. A phase is named by its name or its id."""

    def __init__(self, loader: _native.Loader) -> None:
        self._loader = loader
        self._platform = loader.load()

    @cached_property
    def phases(self) -> Table[Phase]:
        """Every phase, parents before their children."""
        return Table(Phase, self._report["phases"])

    @cached_property
    def findings(self) -> Findings:
        """Every finding that is not suppressed, gravest first."""
        return Findings(self._report["findings"], self._platform.findings_html())

    @cached_property
    def prerequisites(self) -> Table[Prerequisite]:
        """What is needed that nothing in the repository provides."""
        return Table(Prerequisite, self._report["prerequisites"])

    @cached_property
    def blind_spots(self) -> Table[BlindSpot]:
        """What could not be read."""
        return Table(BlindSpot, self._report["blind_spots"])

    def phase(self, name: str) -> Phase:
        """The one phase with this name or id."""
        return Phase._read(json.loads(self._platform.find_phase(name)))

    def fails(self, *, fail_on: Outcome = "blocked", deny: Iterable[str] = ()) -> bool:
        """Whether `wavegraph check` would exit with status 1."""
        return self._platform.fails(fail_on, listed(deny))

    def report(
        self,
        format: Literal["text", "json", "sarif", "github", "markdown"] = "text",
        *,
        fail_on: Outcome = "blocked",
        deny: Iterable[str] = (),
        verbose: bool = False,
    ) -> str:
        """What `wavegraph check` prints."""
        return self._platform.report(format, fail_on, listed(deny), verbose)

    def plan(self) -> Plan:
        """The order that needs call for, in the fewest waves."""
        plan, text = self._platform.plan()
        return Plan._read(json.loads(plan.to_json()), _plan=plan, _text=text)

    def fix(
        self,
        *,
        minimize: Literal["edits", "waves"] = "edits",
        split_crds: bool = False,
        all: bool = False,
        fresh: bool = False,
        unlimited_retries: bool = False,
    ) -> Fix:
        """Edits that mend what is blocked, a race or silent. Nothing is written until `Fix.write`.

        `split_crds` moves late CRDs and leaves their chart; `all` also mends what heals; `fresh` says
        that no cluster runs yet, so that objects move without being protected first.
        `unlimited_retries` lets Argo CD retry for ever where no order can end a race; a failing sync can
        then keep out the commit that mends it.
        """
        data, text, changes = self._platform.fix(minimize, split_crds, all, fresh, unlimited_retries)
        return Fix._read(json.loads(data), _text=text, _changes=Changes(changes))

    def split(
        self,
        state: StrPath = ".",
        *,
        by: Literal["provider"] | None = None,
        blocked_only: bool = False,
        pins: Mapping[str, int] | None = None,
        names: Iterable[str] = (),
        keep: int | None = None,
        import_blocks: bool = False,
    ) -> Split:
        """Divide the Terraform state in that directory. Nothing is written until `Split.write`.

        The options are those of `wavegraph split`; `pins` and `keep` count states from 1.
        """
        if by not in (None, "provider"):
            raise UnknownNameError(f"a state cannot be split by `{by}`; use provider")
        options = {
            "by_provider": by is not None,
            "blocked_only": blocked_only,
            "pins": list((pins or {}).items()),
            "names": listed(names),
            "keep": keep,
            "import_blocks": import_blocks,
        }
        data, text, changes = self._platform.split(inside(state), options)
        return Split._read(json.loads(data), _text=text, _changes=Changes(changes))

    def runbook(self, *, teardown: bool = False) -> Runbook:
        """The steps that bring the platform up from nothing, or take it down."""
        runbook = self._platform.runbook(teardown)
        return Runbook._read(json.loads(runbook.to_json()), _runbook=runbook)

    def graph(
        self,
        format: Literal["html", "svg", "dot", "mermaid", "json"] = "html",
        *,
        order: Literal["planned", "today", "fixed"] = "planned",
        around: str | None = None,
    ) -> str:
        """What `wavegraph graph` prints: all of the platform, or what comes before and after one phase."""
        return self._platform.draw(format, order, around)

    @overload
    def why(self, phase: str) -> Reasons: ...
    @overload
    def why(self, phase: str, other: str) -> Chain: ...
    def why(self, phase: str, other: str | None = None) -> Reasons | Chain:
        """What a phase waits for, or the chain between two."""
        data, text = self._platform.why(phase) if other is None else self._platform.chain(phase, other)
        return (Reasons if other is None else Chain)._read(json.loads(data), _text=text)

    def impact(self, phase: str) -> Impact:
        """All that cannot come up without a phase."""
        data, text = self._platform.impact(phase)
        return Impact._read(json.loads(data), _text=text)

    def draft_config(self) -> str:
        """A `wavegraph.yaml` for what the repository leaves open."""
        return self._platform.draft_config()

    def init(self) -> Changes:
        """That draft as a new file, to `write`."""
        return Changes(self._platform.init())

    def unfetched(self) -> list[str]:
        """The remote charts, sources and files that `fetch` would download first."""
        return self._platform.unfetched()

    def fetch(self, *, refresh: bool = False) -> Table[Download]:
        """Download remote content to the cache, with your own helm, git and curl. Load again to use it.

        Nothing else in this package uses the network. `refresh` also downloads what the cache has.
        """
        return Table(Download, json.loads(self._loader.fetch(refresh)))

    def to_pandas(self) -> "pandas.DataFrame":
        """The findings as a table. `phases`, `prerequisites` and `blind_spots` have this method too."""
        return self.findings.to_pandas()

    def to_networkx(self) -> "networkx.DiGraph[str]":
        """The plan as a graph: see `Plan.to_networkx`."""
        return self.plan().to_networkx()

    @cached_property
    def _report(self) -> Any:
        return json.loads(self.report("json"))

    def _repr_html_(self) -> str:
        return self._platform.findings_html()

    def __repr__(self) -> str:
        outcomes = Counter(finding["outcome"] for finding in self._report["findings"])
        counts = {"phases": len(self._report["phases"]), **outcomes, "blind_spots": len(self.blind_spots)}
        return f"Platform({', '.join(f'{name}={count}' for name, count in counts.items())})"
