"""Python and the command give the same results."""

import json
import re

import pytest

import wavegraph


def test_findings_are_the_commands(example, command):
    checked = command("check", example, "--format=json")
    report, platform = json.loads(checked.stdout), wavegraph.load(example)
    assert report["phases"]
    for key in ("phases", "causes", "findings", "prerequisites", "blind_spots", "assumptions"):
        assert [record.to_dict() for record in getattr(platform, key)] == report[key]
    assert platform.fails() == (checked.returncode == 1)


@pytest.mark.parametrize(
    ("arguments", "call"),
    [
        ("check -v", lambda platform: platform.report(verbose=True)),
        ("check --format=sarif", lambda platform: platform.report("sarif")),
        ("plan", lambda platform: str(platform.plan())),
        ("fix --unlimited-retries", lambda platform: platform.fix(unlimited_retries=True).diff),
        ("fix --all --fresh", lambda platform: platform.fix(all=True, fresh=True).diff),
        ("fix --only 1", lambda platform: platform.fix(only=1).diff),
        ("fix --only 1 --only crd-order", lambda platform: platform.fix(only=[1, "crd-order"]).diff),
        ("runbook --format=sh", lambda platform: platform.runbook().to_script()),
        ("runbook --teardown", lambda platform: str(platform.runbook(teardown=True))),
        ("graph --format=dot --order=today", lambda platform: platform.graph("dot", order="today")),
    ],
)
def test_text_is_the_commands(example, command, arguments, call, monkeypatch):
    # A report names the directory as it was given, so both are given the same.
    monkeypatch.chdir(example)
    assert call(wavegraph.load(".")).strip() == command(*arguments.split(), cwd=example).stdout.strip()


def test_objects_hold_all_that_the_json_does(example, command):
    platform = wavegraph.load(example)
    first, last = platform.phases[0].id, platform.phases[-1].id
    for arguments, result in [
        (["plan"], platform.plan()),
        (["runbook"], platform.runbook()),
        (["why", last], platform.why(last)),
        (["why", last, first], platform.why(last, first)),
        (["impact", first], platform.impact(first)),
    ]:
        assert result.to_dict() == json.loads(command(*arguments, "--format=json", cwd=example).stdout)


def test_every_subcommand_has_a_counterpart(command):
    listing = command("--help").stdout.partition("Commands:")[2].partition("\n\n")[0]
    subcommands = set(re.findall(r"^  (\w+)", listing, re.MULTILINE)) - {"help", "completions"}
    renamed = {"check": "report", "catalog": "catalog_entry"}
    assert "plan" in subcommands
    for name in (renamed.get(name, name) for name in subcommands):
        assert hasattr(wavegraph.Platform, name) or hasattr(wavegraph, name), name


def test_the_command_has_its_exit_statuses(command, cycle, tmp_path):
    assert command("--version").stdout == f"wavegraph {wavegraph.__version__}\n"
    assert command("check", cycle).returncode == 1
    assert command("check", tmp_path / "absent").returncode == 2
