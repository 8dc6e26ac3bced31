#!/usr/bin/env python3
"""Compare what a wavegraph binary finds in real repositories with the saved baseline.

benches/corpus/repositories.tsv lists the repositories, and benches/corpus/baseline holds a line for
each finding, prerequisite and blind spot. Wording is left out, so only a change of result shows.
Nothing of the repositories is run. The exit status is 1 if anything differs.
"""

import argparse
import csv
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

CORPUS = Path(__file__).resolve().parent.parent / "benches/corpus"
SECONDS_FOR_A_CHECK = 300


class CorpusError(Exception):
    """A repository could not be exported or checked."""


@dataclass(frozen=True)
class Entry:
    """A row of the list. Without a `root`, entry points are discovered. `skip` names files to leave out."""

    repository: str
    commit: str
    root: str
    config: str
    skip: str

    @property
    def folder(self) -> str:
        return self.repository.replace("/", "+")

    @property
    def name(self) -> str:
        """A repository may be listed once for each root."""
        return f"{self.folder}@{self.root.replace('/', '+')}" if self.root else self.folder

    def settings(self) -> dict:
        settings = {"version": 1, "repos": {f"https://github.com/{self.repository}": "."}}
        if self.root:
            settings["roots"] = [{"path": self.root}]
        return settings | json.loads(self.config or "{}")


def read_entries(corpus: Path) -> list[Entry]:
    lines = (corpus / "repositories.tsv").read_text().splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return [Entry(row["repository"], row["commit"], row["root"], row["config"], row["skip"]) for row in rows]


def export(entry: Entry, mirrors: Path, cache: Path) -> Path:
    """The entry's files with its config, from the cache if the same row was exported before."""
    digest = hashlib.sha256(repr(entry).encode()).hexdigest()[:12]
    tree = cache / f"{entry.folder}-{digest}"
    if tree.is_dir():
        return tree

    mirror = mirrors / entry.folder
    if (mirror / "repo").is_dir():
        mirror /= "repo"
    exclusions = [f":!{path}" for path in entry.skip.split()]
    archive = subprocess.run(
        ["git", "-C", mirror, "archive", entry.commit, "--", ".", *exclusions], capture_output=True
    )
    if archive.returncode != 0:
        raise CorpusError(f"cannot export {entry.commit} from {mirror}: {archive.stderr.decode().strip()}")

    # The tree gets its name last, so that an interrupted export is never taken for a whole one.
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        staged = Path(scratch, "tree")
        staged.mkdir()
        subprocess.run(["tar", "-x", "-C", staged], input=archive.stdout, check=True)
        config = staged / "wavegraph.yaml"
        config.unlink(missing_ok=True)
        config.write_text(json.dumps(entry.settings()))
        staged.rename(tree)
    return tree


def check(binary: Path, tree: Path) -> dict:
    # An empty home keeps fetched charts out of the result.
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run(
            [binary, "check", "--format", "json"],
            cwd=tree,
            env={"HOME": home, "PATH": ""},
            capture_output=True,
            text=True,
            timeout=SECONDS_FOR_A_CHECK,
        )
    if done.returncode not in (0, 1):
        raise CorpusError(f"check ended with status {done.returncode}: {done.stderr.strip()}")
    return json.loads(done.stdout)


def line(outcome: str, rule: str | None, phase: str | None, item: dict) -> str:
    file = (item.get("location") or {}).get("file")
    return "\t".join(field or "-" for field in (outcome, rule, phase, item.get("need"), file))


def summarize(report: dict) -> list[str]:
    """The number of phases, then sorted lines of outcome, rule, phase, need and file."""
    lines = []
    for finding in report["findings"]:
        lines.append(line(finding["outcome"], finding["rule"], finding.get("phase"), finding))
    for prerequisite in report["prerequisites"]:
        lines.append(line("prerequisite", None, ",".join(sorted(prerequisite["phases"])), prerequisite))
    for spot in report["blind_spots"]:
        lines.append(line("blind-spot", None, spot["phase"], spot))
    return [f"{len(report['phases'])} phases", *sorted(lines)]


def differences(saved: list[str], found: list[str]) -> list[str]:
    """Lines are counted, since two findings may differ only in their wording."""
    lost = Counter(saved) - Counter(found)
    gained = Counter(found) - Counter(saved)
    return [f"- {text}" for text in lost.elements()] + [f"+ {text}" for text in gained.elements()]


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wavegraph-corpus")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("mirrors", type=Path, help="holds each clone as OWNER+NAME or OWNER+NAME/repo")
    parser.add_argument("--write", action="store_true", help="save the results as the new baseline")
    parser.add_argument("--only", default="", metavar="TEXT", help="only repositories with this in the name")
    parser.add_argument("--cache", type=Path, default=cache, help="for the exports (default: %(default)s)")
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="another list and baseline")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    if not options.binary.is_file():
        sys.exit(f"{options.binary} is not a file")
    entries = [entry for entry in read_entries(options.corpus) if options.only in entry.repository]
    if not entries:
        sys.exit(f"no repository has {options.only!r} in its name")

    changes = failures = 0
    for entry in entries:
        try:
            tree = export(entry, options.mirrors, options.cache)
            found = summarize(check(options.binary.resolve(), tree))
        except (CorpusError, subprocess.SubprocessError) as error:
            print(f"{entry.name}: {error}", file=sys.stderr)
            failures += 1
            continue
        baseline = options.corpus / "baseline" / f"{entry.name}.txt"
        changed = differences(baseline.read_text().splitlines() if baseline.exists() else [], found)
        changes += len(changed)
        if options.write:
            baseline.parent.mkdir(exist_ok=True)
            baseline.write_text("\n".join(found) + "\n")
        elif changed:
            print(f"{entry.name}, in {tree}", *changed, sep="\n  ", flush=True)
    print(f"{changes} differences and {failures} failures in {len(entries)} entries")
    return int(failures > 0 or (changes > 0 and not options.write))


if __name__ == "__main__":
    sys.exit(main())
