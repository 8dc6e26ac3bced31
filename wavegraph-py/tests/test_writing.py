"""`write()` under real signals, sent at each of its steps in turn."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import CHECKOUT, snapshot

import wavegraph

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="signals are sent by a preloaded library")

LIBRARY = ["-c", "import wavegraph; wavegraph.load().fix(fresh=True).write()"]
COMMAND = ["-m", "wavegraph", "fix", "--fresh", "--write"]

ROOT = """
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: NAME, namespace: argocd}
spec:
  project: default
  source: {repoURL: https://git.example/infra, path: NAME}
  destination: {name: in-cluster, namespace: default}
  syncPolicy: {automated: {}}
"""
LATE_CONFIG = """
apiVersion: v1
kind: Pod
metadata: {name: NAME}
spec: {containers: [{name: main, envFrom: [{configMapRef: {name: NAME}}]}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: NAME, annotations: {argocd.argoproj.io/sync-wave: "1"}}
"""


@pytest.fixture
def unfixed(tmp_path):
    """A repository with three files to fix."""
    top = tmp_path / "unfixed"
    for name in "abc":
        (top / name).mkdir(parents=True)
        (top / name / "all.yaml").write_text(LATE_CONFIG.replace("NAME", name))
        (top / f"{name}.yaml").write_text(ROOT.replace("NAME", name))
    return top


@pytest.fixture
def signalled(unfixed, tmp_path):
    """Yields a copy of the repository for each step, after a fix that got the signal before that step."""
    library = tmp_path / "signal_at.so"
    source = CHECKOUT / "wavegraph-cli/tests/writing/signal_at.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-ldl", "-o", library], check=True)

    def copies(arguments, number):
        for step in itertools.count(1):
            copy = shutil.copytree(unfixed, tmp_path / str(step))
            settings = {"LD_PRELOAD": str(library), "SIGNAL": str(int(number)), "STEP": str(step)}
            command = [sys.executable, "-B", *arguments]
            ended = subprocess.run(command, cwd=copy, env=os.environ | settings, capture_output=True)
            if ended.returncode == 0:
                assert step > 10
                return
            assert ended.returncode == -number
            yield copy

    return copies


def contents(directory):
    return {path.relative_to(directory): content for path, content in snapshot(directory).items()}


@pytest.fixture
def fixed(unfixed, tmp_path):
    copy = shutil.copytree(unfixed, tmp_path / "fixed")
    wavegraph.load(copy).fix(fresh=True).write()
    return contents(copy)


@pytest.mark.parametrize("arguments", [LIBRARY, COMMAND], ids=["library", "command"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_waits_for_the_last_file(signalled, fixed, arguments, number):
    for copy in signalled(arguments, number):
        assert contents(copy) == fixed


def test_half_a_write_is_refused_until_it_is_undone(signalled, unfixed, fixed):
    undone = 0
    for copy in signalled(LIBRARY, signal.SIGKILL):
        try:
            wavegraph.load(copy)
        except wavegraph.ReadError as error:
            assert "stopped halfway" in str(error)
            assert wavegraph.restore(copy)
            undone += 1
        else:
            assert wavegraph.restore(copy) == []
        assert contents(copy) in (contents(unfixed), fixed)
    assert undone


def test_handlers_are_left_as_they_were(unfixed):
    before = [signal.getsignal(number) for number in signal.valid_signals()]
    wavegraph.load(unfixed).fix(fresh=True).write()
    assert [signal.getsignal(number) for number in signal.valid_signals()] == before


def test_any_thread_may_write(unfixed, fixed):
    with ThreadPoolExecutor() as pool:
        pool.submit(wavegraph.load(unfixed).fix(fresh=True).write).result()
    assert contents(unfixed) == fixed
