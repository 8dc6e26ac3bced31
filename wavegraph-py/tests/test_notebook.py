"""What makes the package at home in a notebook."""

import doctest
import importlib
import pickle
import pkgutil
import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

import nbclient
import nbformat
import networkx
import pytest
from conftest import CHECKOUT

import wavegraph


def test_the_example_notebook_runs_and_finds_what_it_says():
    notebook = nbformat.read(CHECKOUT / "examples/notebook.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=CHECKOUT / "examples")
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"image/svg+xml", "image/png"} <= {kind for data in shown for kind in data}
    texts = "\n".join(data.get("text/plain", "") for data in shown if "text/html" not in data)
    assert "shop needs Namespace/shop; base is in wave 5" in texts
    assert "{'Application/base': 0}" in texts
    assert "['kubernetes_manifest.issuer']]" in texts
    assert "[['cert-manager', 'monitoring']]" in texts
    assert "Move monitoring" in texts


def test_the_documentation_runs(monkeypatch):
    for module in pkgutil.iter_modules(wavegraph.__path__):
        assert doctest.testmod(importlib.import_module(f"wavegraph.{module.name}")).failed == 0
    monkeypatch.chdir(CHECKOUT)
    page = "".join(re.findall(r"```pycon\n(.*?)```", (CHECKOUT / "docs/python.md").read_text(), re.DOTALL))
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    assert (results.failed, results.attempted > 0) == (0, True)


def test_a_plan_is_a_picture_and_findings_are_a_table(cycle):
    platform = wavegraph.load(cycle)
    assert "cert-manager" in "".join(ElementTree.fromstring(platform.plan()._repr_svg_()).itertext())
    assert "<table" in platform.findings._repr_html_()


def test_reprs_are_short(example):
    platform = wavegraph.load(example)
    for result in (
        platform,
        platform.plan(),
        platform.fix(),
        platform.runbook(),
        *platform.phases,
        *platform.findings,
    ):
        assert len(repr(result)) < 130


def test_tables_become_data_frames(cycle):
    platform = wavegraph.load(cycle)
    frame = platform.to_pandas()
    assert frame[frame.outcome == "blocked"].file.tolist() == [platform.findings[0].location.file]
    assert platform.plan().to_pandas().planned_wave.is_monotonic_increasing
    assert {"id", "name", "line"} <= set(wavegraph.Graph().phases.to_pandas().columns)


def test_slices_of_tables_are_tables(cycle):
    phases = wavegraph.load(cycle).phases
    for part in (phases[1:3], phases[::-1], phases[:0], phases.copy()):
        assert type(part) is wavegraph.Table
        assert part.to_pandas().id.tolist() == [phase.id for phase in part]
    assert phases[1:3] == [phases[1], phases[2]]


def test_tables_can_be_pickled(cycle):
    platform = wavegraph.load(cycle)
    for table in (platform.phases, platform.findings, platform.objects, platform.model.needs):
        assert pickle.loads(pickle.dumps(table)).to_pandas().equals(table.to_pandas())


def test_a_slice_of_findings_shows_only_its_own(cycle):
    findings = wavegraph.load(cycle).findings
    assert type(findings[1:]) is wavegraph.Findings
    assert findings[:]._repr_html_() == findings._repr_html_()
    assert "crd-order" in findings[:1]._repr_html_()
    assert "crd-order" not in findings[1:]._repr_html_()


def test_a_plan_becomes_a_networkx_graph(example):
    plan = wavegraph.load(example).plan()
    assert [set(layer) for layer in networkx.topological_generations(plan.to_networkx())] == [
        set(it) for it in plan.waves
    ]


def test_a_missing_extra_says_what_to_install(cycle, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        wavegraph.load(cycle).to_pandas()


@pytest.fixture
def pipe(tmp_path):
    """A config that holds `load` inside the core until the test writes to it."""
    subprocess.run(["mkfifo", tmp_path / "config"], check=True)
    return tmp_path / "config"


def test_other_threads_run_during_a_call(cycle, pipe):
    # The writer needs the interpreter's lock once `load` has opened the pipe. A held lock would hang.
    script = (
        "import sys, threading, pathlib, wavegraph\n"
        "threading.Thread(target=pathlib.Path(sys.argv[2]).write_text, args=['version: 1']).start()\n"
        "wavegraph.load(sys.argv[1], config=sys.argv[2])"
    )
    subprocess.run([sys.executable, "-c", script, cycle, pipe], check=True, timeout=120)


def test_ctrl_c_interrupts_a_call(cycle, pipe):
    script = "import sys, wavegraph; wavegraph.load(sys.argv[1], config=sys.argv[2])"
    # A job in the background of a shell inherits an ignored SIGINT.
    script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {script}"
    process = subprocess.Popen([sys.executable, "-c", script, cycle, pipe], stderr=subprocess.PIPE, text=True)
    with pipe.open("w"):
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=120)[1]
