"""What the Python tests share. They run against the installed wheel."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
EXAMPLES = sorted(path for path in (CHECKOUT / "examples").iterdir() if (path / "README.md").exists())

TANGLED_STATE = """
resource "aws_eks_cluster" "main" { name = "main" }
provider "kubernetes" { host = aws_eks_cluster.main.endpoint }
resource "kubernetes_namespace_v1" "shop" {
  metadata { name = "shop" }
}
"""

Command = Callable[..., subprocess.CompletedProcess[str]]


@pytest.fixture(autouse=True)
def empty_home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> None:
    """Keeps the user's cache and Git settings out of every test."""
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    for name in [name for name in os.environ if name.startswith(("XDG_", "GIT_", "HELM_"))]:
        monkeypatch.delenv(name)


@pytest.fixture(params=EXAMPLES, ids=lambda path: path.name)
def example(request: pytest.FixtureRequest) -> Path:
    return request.param


@pytest.fixture
def cycle(tmp_path: Path) -> Path:
    """A copy of the example that never comes up."""
    return shutil.copytree(CHECKOUT / "examples/argocd-cycle", tmp_path / "a repo")


@pytest.fixture
def command() -> Command:
    """Runs the `wavegraph` command that the wheel installed."""
    program = shutil.which("wavegraph", path=Path(sys.executable).parent)
    assert program, "the wheel installs the command"
    return lambda *args, **options: subprocess.run(
        [program, *args], capture_output=True, text=True, **options
    )


def snapshot(directory: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}
