"""Check that the Rust API, the Python API and the JSON schemas only add to those of each release.

releases.txt lists the released commits. Needs Git history, griffe and cargo-semver-checks.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import json_schemas
import python_api
import rust_api

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
CHECKS = {"schemas": json_schemas.breaks, "python": python_api.breaks, "rust": rust_api.breaks}


def export(commit: str, directory: str) -> None:
    archive = subprocess.run(["git", "-C", PROJECT, "archive", commit], stdout=subprocess.PIPE)
    if archive.returncode != 0:
        sys.exit(f"cannot read the release {commit}; a shallow clone needs `git fetch --unshallow`")
    subprocess.run(["tar", "-x", "-C", directory], input=archive.stdout, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=CHECKS, action="append", help="run this check; may be repeated")
    parts = parser.parse_args().only or CHECKS

    status = 0
    for release in (HERE / "releases.txt").read_text().splitlines():
        commit, version = release.split()
        with tempfile.TemporaryDirectory() as released:
            export(commit, released)
            for part in parts:
                breaks = CHECKS[part](Path(released), PROJECT)
                print(f"{part}: {len(breaks)} breaks since {version}", *breaks, sep="\n  ", flush=True)
                if breaks:
                    status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
