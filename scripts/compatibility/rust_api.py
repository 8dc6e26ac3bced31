"""The public items of the Rust libraries, as cargo-semver-checks compares them."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import rustdoc

# The flags that cargo-semver-checks itself gives to rustdoc.
RUSTDOC_FLAGS = (
    "-Z unstable-options --output-format=json --document-private-items --document-hidden-items "
    "--cap-lints=allow"
)


@dataclass(frozen=True)
class Surface:
    """A library as its users can ask for it."""

    package: str
    flags: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.package, *self.flags])


SURFACES = [
    Surface("wavegraph-core"),
    Surface("wavegraph-core", ("--no-default-features",)),
    Surface("wavegraph-cli"),
]


def cargo(project: Path, *arguments: str | Path) -> str:
    # A stable rustdoc writes JSON only with RUSTC_BOOTSTRAP.
    environment = os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": RUSTDOC_FLAGS}
    command = ["cargo", *arguments, "--locked", "--quiet"]
    return subprocess.check_output(command, cwd=project, env=environment, text=True)


def metadata(project: Path) -> dict:
    return json.loads(cargo(project, "metadata", "--format-version=1", "--no-deps"))


def features(project: Path) -> dict[str, set[str]]:
    """The features of each package in the workspace."""
    return {package["name"]: set(package["features"]) for package in metadata(project)["packages"]}


def inner_packages(project: Path, surface: Surface) -> list[str]:
    """The workspace's packages that the library is built from."""
    tree = cargo(project, "tree", "--edges=normal", "--prefix=none", "-p", surface.package, *surface.flags)
    used = {line.split()[0] for line in tree.splitlines()}
    return sorted(used & features(project).keys() - {surface.package})


def document(project: Path, surface: Surface, target: Path) -> dict:
    packages = [surface.package, *inner_packages(project, surface)]
    selection = [f"--package={name}" for name in packages]
    cargo(project, "doc", "--lib", "--no-deps", "--target-dir", target, *selection, *surface.flags)
    documents = []
    for name in packages:
        file = target / "doc" / f"{name.replace('-', '_')}.json"
        documents.append(json.loads(file.read_text()))
        # Each feature set and release writes to the same place, and must not find another's file.
        file.unlink()
    return rustdoc.link(documents[0], documents[1:])


def document_all(project: Path, target: Path) -> list[dict]:
    """Both trees share their dependencies' builds. Cargo cannot tell their own packages apart."""
    cargo(project, "clean", "--target-dir", target, *(f"--package={name}" for name in features(project)))
    return [document(project, surface, target) for surface in SURFACES]


def is_compatible(old: dict, new: dict) -> bool:
    """Runs every lint that a minor release must pass. cargo-semver-checks prints what fails."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "old.json").write_text(json.dumps(old))
        Path(scratch, "new.json").write_text(json.dumps(new))
        options = ["--baseline-rustdoc=old.json", "--current-rustdoc=new.json", "--release-type=minor"]
        return subprocess.run(["cargo-semver-checks", "semver-checks", *options], cwd=scratch).returncode == 0


def breaks(released: Path, current: Path) -> list[str]:
    # RUSTC_BOOTSTRAP makes Cargo build dependencies again, so it gets a directory of its own.
    target = Path(metadata(current)["target_directory"], "compatibility")
    found = []
    old_documents = document_all(released, target)
    new_documents = document_all(current, target)
    for surface, old, new in zip(SURFACES, old_documents, new_documents, strict=True):
        if not is_compatible(old, new):
            found.append(f"{surface} fails cargo-semver-checks, as shown above")

    # rustdoc's JSON does not list features.
    old_features = features(released)
    new_features = features(current)
    for package in sorted({surface.package for surface in SURFACES}):
        for feature in sorted(old_features[package] - new_features[package]):
            found.append(f"{package} has lost the feature {feature}")
    return found
