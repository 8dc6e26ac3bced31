"""A repository that has been read and judged."""

import html
import json
import uuid
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._changes import Changes, Fix, Split
from ._data import StrPath, Table, inside, listed
from ._environments import Cause, Environment, ReadWarning, Skipped
from ._graph import Graph
from ._naming import PhaseName, mark, name_of, read_phases
from ._networkx import digraph
from ._plan import Chain, Impact, Plan, Reasons
from ._records import (
    Assumption,
    BlindSpot,
    Confidence,
    Download,
    Finding,
    Object,
    Outcome,
    Phase,
    Prerequisite,
)
from ._runbook import Runbook

if TYPE_CHECKING:
    import networkx
    import pandas


class Findings(Table[Finding]):
    """A platform's findings, gravest first. A notebook shows them as a table."""

    def __init__(self, rows: Iterable[Mapping[str, Any]], html: str) -> None:
        super().__init__(Finding, rows)
        self._html = html
        self._in_html = tuple(self)

    def _repr_html_(self) -> str:
        # The core's table is of all the findings, so it would misrepresent a slice.
        return self._html if tuple(self) == self._in_html else _plain_table(self)


def _plain_table(findings: Iterable[Finding]) -> str:
    columns = ("outcome", "rule", "message", "location")
    rows = ["".join(f"<th>{column.title()}</th>" for column in columns)]
    for finding in findings:
        rows.append("".join(f"<td>{html.escape(str(getattr(finding, column)))}</td>" for column in columns))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


class Platform:
    """A repository as it was when `load` read it. A phase is named by its name, its id or its record."""

    def __init__(self, loader: _native.Loader, *, fetch: bool = False) -> None:
        self._loader = loader
        self._platform = loader.fetch_and_load() if fetch else loader.load()
        self._owner = uuid.uuid4().hex

    @cached_property
    def environments(self) -> Table[Environment]:
        """The environments that were read, each with its verdict."""
        return Table(Environment, self._report["environments"])

    @cached_property
    def skipped(self) -> Table[Skipped]:
        """What could be taken for an entry point and was not read, with the reason."""
        return Table(Skipped, self._report["skipped"])

    @cached_property
    def warnings(self) -> Table[ReadWarning]:
        """Manifests that no root leads to, and keys of the config that have no effect."""
        return Table(ReadWarning, self._report["warnings"])

    @cached_property
    def phases(self) -> Table[Phase]:
        """Every phase, parents before their children."""
        return read_phases(self._report["phases"], self._owner)

    @cached_property
    def findings(self) -> Findings:
        """Every finding that is not suppressed, gravest first."""
        return Findings(self._report["findings"], self._platform.findings_html())

    @cached_property
    def causes(self) -> Table[Cause]:
        """The findings, grouped by what would mend them. Gravest first, then by how much they hold up."""
        return Table(Cause, self._report["causes"])

    @cached_property
    def prerequisites(self) -> Table[Prerequisite]:
        """What is needed that nothing in the repository provides."""
        return Table(Prerequisite, self._report["prerequisites"])

    @cached_property
    def blind_spots(self) -> Table[BlindSpot]:
        """What could not be read."""
        return Table(BlindSpot, self._report["blind_spots"])

    @cached_property
    def assumptions(self) -> Table[Assumption]:
        """Why the other needs are not reported: each that is granted or excused, with its reason and line."""
        return Table(Assumption, self._report["assumptions"])

    @cached_property
    def objects(self) -> Table[Object]:
        """Every Kubernetes object that a phase applies, or that its controllers are known to make."""
        return Table(Object, json.loads(self._platform.objects()))

    @cached_property
    def model(self) -> Graph:
        """The repository's graph. It is a copy: what you add to it changes none of the platform's answers."""
        return Graph._of(self._platform.model(), self._owner)

    def phase(self, name: PhaseName) -> Phase:
        """The one phase with this name or id."""
        return read_phases([json.loads(self._platform.find_phase(self._name(name)))], self._owner)[0]

    def fails(
        self, *, fail_on: Outcome = "blocked", deny: Iterable[str] = (), min_confidence: Confidence = "likely"
    ) -> bool:
        """Whether `wavegraph check` would exit with status 1."""
        return self._platform.fails(fail_on, listed(deny), min_confidence)

    def report(
        self,
        format: Literal["text", "json", "sarif", "github", "markdown"] = "text",
        *,
        fail_on: Outcome = "blocked",
        deny: Iterable[str] = (),
        min_confidence: Confidence = "likely",
        verbose: bool = False,
    ) -> str:
        """What `wavegraph check` prints."""
        return self._platform.report(format, fail_on, listed(deny), min_confidence, verbose)

    def plan(self) -> Plan:
        """The order that needs call for, in the fewest waves."""
        native, text = self._platform.plan()
        plan = Plan._read(json.loads(native.to_json()), _plan=native, _text=text)
        mark(plan.phases, self._owner)
        return plan

    def atlantis_config(self) -> str:
        """An `atlantis.yaml` with a project for each Terraform state, in the order of the plan."""
        return self._platform.atlantis_config()

    def github_workflow(self) -> str:
        """A GitHub Actions workflow with a job for each Terraform state, in the order of the plan."""
        return self._platform.github_workflow()

    def fix(
        self,
        *,
        only: int | str | Iterable[int | str] = (),
        minimize: Literal["edits", "waves"] = "edits",
        split_crds: bool = False,
        all: bool = False,
        fresh: bool = False,
        unlimited_retries: bool = False,
    ) -> Fix:
        """Edits that mend what is blocked, a race or silent. Nothing is written until `Fix.write`.

        `only` confines it to the causes with these numbers, even if they heal, and the rules with these ids.
        `split_crds` moves late CRDs and leaves their chart; `all` also mends what heals; `fresh` says
        that no cluster runs yet, so that objects move without being protected first.
        `unlimited_retries` lets Argo CD retry for ever where no order can end a race; a failing sync can
        then keep out the commit that mends it.
        """
        options = {
            "only": [str(name) for name in ([only] if isinstance(only, int) else listed(only))],
            "minimize": minimize,
            "split_crds": split_crds,
            "all": all,
            "fresh": fresh,
            "unlimited_retries": unlimited_retries,
        }
        data, text, changes = self._platform.fix(options)
        return Fix._read(json.loads(data), _text=text, _changes=Changes(changes))

    def split(
        self,
        state: StrPath = ".",
        *,
        by: Literal["provider", "module", "file"] | None = None,
        moves: Mapping[str, str] | None = None,
        blocked_only: bool = False,
        pins: Mapping[str, int] | None = None,
        names: Iterable[str] = (),
        keep: int | None = None,
        import_blocks: bool = False,
    ) -> Split:
        """Divide the Terraform state in that directory. Nothing is written until `Split.write`.

        The options are those of `wavegraph split`; `pins` and `keep` count states from 1, and
        `moves` gives each glob the name of a new directory.
        """
        options = {
            "by": by,
            "moves": list((moves or {}).items()),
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
        around: PhaseName | None = None,
    ) -> str:
        """What `wavegraph graph` prints: all of the platform, or what comes before and after one phase."""
        return self._platform.draw(format, order, None if around is None else self._name(around))

    @overload
    def why(self, phase: PhaseName) -> Reasons: ...
    @overload
    def why(self, phase: PhaseName, other: PhaseName) -> Chain: ...
    def why(self, phase: PhaseName, other: PhaseName | None = None) -> Reasons | Chain:
        """What a phase waits for and why its other needs are no fault, or the chain between two.

        Of a resource, such as `"ServiceMonitor"`, it tells who provides it and who needs it.
        """
        if other is None:
            data, text = self._platform.why(self._name(phase))
            return Reasons._read(json.loads(data), _text=text)
        data, text = self._platform.chain(self._name(phase), self._name(other))
        return Chain._read(json.loads(data), _text=text)

    def impact(self, phase: PhaseName) -> Impact:
        """All that cannot come up without a phase or a resource."""
        data, text = self._platform.impact(self._name(phase))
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

        Only this and `load(fetch=True)` use the network. `refresh` also downloads what the cache has.
        """
        return Table(Download, json.loads(self._loader.fetch(refresh)))

    def to_pandas(self) -> "pandas.DataFrame":
        """The findings as a table. `phases`, `prerequisites` and `blind_spots` have this method too."""
        return self.findings.to_pandas()

    def to_networkx(self) -> "networkx.DiGraph[str]":
        """The repository's graph, with its cycles: see `Graph.to_networkx`."""
        # Not `model`, which the caller may have changed.
        graph = Graph._of(self._platform.model(), self._owner)
        return digraph(graph.phases, self.plan()._wave_of(), graph.edges)

    def _name(self, phase: PhaseName) -> str:
        return name_of(phase, self._owner, self._platform.find_phase)

    @cached_property
    def _report(self) -> Any:
        return json.loads(self.report("json"))

    def _repr_html_(self) -> str:
        return self._platform.findings_html()

    def __repr__(self) -> str:
        outcomes = Counter(finding["outcome"] for finding in self._report["findings"])
        counts = {"phases": len(self._report["phases"]), **outcomes, "blind_spots": len(self.blind_spots)}
        return f"Platform({', '.join(f'{name}={count}' for name, count in counts.items())})"
