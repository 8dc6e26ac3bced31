"""The Python package's public names, signatures and fields, as griffe compares them."""

from pathlib import Path

import griffe


def load(project: Path) -> griffe.Object | griffe.Alias:
    """Reads the .py and .pyi files without importing them, so the native module need not be built."""
    return griffe.load(
        "wavegraph",
        search_paths=[project / "wavegraph-py/python"],
        try_relative_path=False,
        allow_inspection=False,
        resolve_aliases=True,
        resolve_external=False,
    )


def breaks(released: Path, current: Path) -> list[str]:
    found = griffe.find_breaking_changes(load(released), load(current))
    return [breakage.explain(griffe.ExplanationStyle.MARKDOWN).removeprefix("- ") for breakage in found]
