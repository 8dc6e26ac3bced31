"""Calls in a forked process. Each runs in an interpreter of its own, which is ended if it hangs."""

import os
import signal
import subprocess
import sys

import pytest
from conftest import TANGLED_STATE

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")

BETWEEN_CALLS = """
import multiprocessing, sys, wavegraph

def use(_):
    platform = wavegraph.load(sys.argv[1])
    split = wavegraph.load(sys.argv[2]).split()
    texts = [platform.report(), platform.fix().diff, split.diff, str(platform.runbook())]
    return texts, inherited.fix().diff, inherited.model.edges, wavegraph.restore(sys.argv[1])

inherited = wavegraph.load(sys.argv[1])
expected = use(None)
# One worker, since `restore` locks the repository.
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.map(use, range(2)) == [expected] * 2
assert use(None) == expected
"""

THE_COMMAND = """
import os, sys
from wavegraph.__main__ import main

sys.argv[1:1] = ["check"]
assert main() == 1
if os.fork() == 0:
    os._exit(main())
assert os.waitstatus_to_exitcode(os.wait()[1]) == 1
"""

DURING_A_CALL = """
import os, sys, threading, wavegraph

os.mkfifo(sys.argv[2])
thread = threading.Thread(target=wavegraph.load, args=[sys.argv[1]], kwargs={"config": sys.argv[2]})
thread.start()
with open(sys.argv[2], "w") as config:
    if os.fork() == 0:
        try:
            wavegraph.load(sys.argv[1])
        except wavegraph.ImpossibleError as error:
            print(error, flush=True)
        os._exit(0)
    os.wait()
    config.write("version: 1")
thread.join()
assert wavegraph.load(sys.argv[1]).phases
"""


def run(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            output, _ = process.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == 0
    return output


def test_a_child_forked_between_calls_answers_as_its_parent(cycle, tmp_path):
    (tmp_path / "eks").mkdir()
    (tmp_path / "eks/main.tf").write_text(TANGLED_STATE)
    run(BETWEEN_CALLS, cycle, tmp_path / "eks")


def test_the_command_runs_in_a_child_too(cycle):
    assert run(THE_COMMAND, cycle).count("blocked[crd-order]") == 2


def test_a_child_forked_during_a_call_refuses(cycle, tmp_path):
    assert "spawn" in run(DURING_A_CALL, cycle, tmp_path / "config")
