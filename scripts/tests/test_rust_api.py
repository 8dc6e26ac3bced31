"""A small workspace of the project's shape, whose types move to an inner crate after its release."""

import subprocess
from pathlib import Path

import pytest

import rust_api

TYPES = """
#[derive(Clone)]
pub struct Graph { pub size: usize }
impl Graph { pub fn plan(&self) {} }
pub enum Outcome { Blocked, Race }
pub fn learn() {}
"""
REEXPORTS = "pub use wavegraph_graph::{Graph, Outcome, learn};"


@pytest.fixture(autouse=True)
def own_target_directory(monkeypatch, tmp_path):
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "target"))


def workspace(root: Path, core: str, graph: str, features: str = "readers = []") -> Path:
    crates = {
        "graph": ("", graph),
        "core": (f'[dependencies]\nwavegraph-graph.path = "../graph"\n[features]\n{features}', core),
        "cli": ("", "pub fn run() {}"),
    }
    for name, (sections, code) in crates.items():
        (root / name / "src").mkdir(parents=True)
        (root / name / "src/lib.rs").write_text(code)
        package = f'[package]\nname = "wavegraph-{name}"\nversion = "0.1.0"\nedition = "2024"\n'
        (root / name / "Cargo.toml").write_text(package + sections)
    (root / "Cargo.toml").write_text('[workspace]\nmembers = ["graph", "core", "cli"]\nresolver = "3"\n')
    subprocess.run(["cargo", "generate-lockfile", "--offline", "--quiet"], cwd=root, check=True)
    return root


def test_moving_types_behind_a_reexport_is_no_break(tmp_path):
    released = workspace(tmp_path / "old", TYPES, "pub fn never_offered() {}")
    assert rust_api.breaks(released, workspace(tmp_path / "new", REEXPORTS, TYPES)) == []


def test_what_a_moved_type_loses_is_a_break(tmp_path, capfd):
    damaged = TYPES
    for part in ["#[derive(Clone)]", "pub size: usize", "pub fn plan(&self) {}", ", Race"]:
        damaged = damaged.replace(part, "")
    current = workspace(tmp_path / "new", REEXPORTS.replace(", learn", ""), damaged, features="")

    assert rust_api.breaks(workspace(tmp_path / "old", TYPES, ""), current) == [
        "wavegraph-core fails cargo-semver-checks, as shown above",
        "wavegraph-core --no-default-features fails cargo-semver-checks, as shown above",
        "wavegraph-core has lost the feature readers",
    ]
    printed = capfd.readouterr().out
    for lint in [
        "derive_trait_impl_removed",
        "struct_pub_field_missing",
        "inherent_method_missing",
        "enum_variant_missing",
        "function_missing",
    ]:
        assert lint in printed
