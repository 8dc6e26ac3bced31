"""The corpus script, on one repository whose only file is the report that a stand-in prints."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import corpus

FINDING = {"outcome": "race", "rule": "crd-order", "phase": "shop", "location": {"file": "shop.yaml"}}


def list_repository(scratch: Path, findings: list[dict]) -> None:
    """Commits a report to the mirror, and lists that commit."""
    mirror = scratch / "mirrors/acme+fleet"
    mirror.mkdir(parents=True, exist_ok=True)
    report = {"phases": [{}], "findings": findings, "prerequisites": [], "blind_spots": []}
    (mirror / "report.json").write_text(json.dumps(report))
    git = ["git", "-C", mirror, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message=Report"]):
        subprocess.run([*git, *arguments], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    header = "repository\tcommit\troot\tconfig\tskip\n"
    (scratch / "repositories.tsv").write_text(f"{header}acme/fleet\t{commit}\t\t\t\n")


def run(scratch: Path, *options: str, script: str = "") -> subprocess.CompletedProcess:
    binary = scratch / "wavegraph"
    binary.write_text(f"#!/bin/sh\n{script}\n{shutil.which('cat')} report.json\n")
    binary.chmod(0o755)
    places = [binary, scratch / "mirrors", "--corpus", scratch, "--cache", scratch / "cache"]
    command = [sys.executable, corpus.__file__, *places, *options]
    return subprocess.run(command, capture_output=True, text=True)


def test_only_a_change_of_result_differs(tmp_path):
    list_repository(tmp_path, [FINDING])
    assert run(tmp_path).returncode == 1
    assert run(tmp_path, "--write").returncode == 0

    list_repository(tmp_path, [FINDING | {"message": "other words"}])
    assert run(tmp_path).returncode == 0

    list_repository(tmp_path, [FINDING, FINDING])
    done = run(tmp_path)
    assert done.returncode == 1
    assert "+ race\tcrd-order\tshop\t-\tshop.yaml" in done.stdout


def test_a_crash_is_never_saved(tmp_path):
    list_repository(tmp_path, [FINDING])
    done = run(tmp_path, "--write", script="exit 101")
    assert done.returncode == 1
    assert "status 101" in done.stderr
    assert not (tmp_path / "baseline").exists()
