"""The package's functions."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from . import _native
from ._data import StrPath, Table, inside, listed
from ._errors import ConfigError
from ._platform import Platform
from ._records import Rule
from ._signals import uninterrupted


def load(
    path: StrPath | Mapping[str, str | bytes] = ".",
    *,
    roots: StrPath | Iterable[StrPath] | None = None,
    env: str | Iterable[str] | None = None,
    var_files: StrPath | Iterable[StrPath] | None = None,
    variables: Mapping[str, str] | None = None,
    workspace: str | None = None,
    config: StrPath | Mapping[str, Any] | None = None,
    revision: str | None = None,
    since: str | None = None,
    allow: StrPath | Iterable[StrPath] | None = None,
    catalog: Iterable[str] = (),
    cache: StrPath | None = None,
    fetch: bool = False,
) -> Platform:
    """Read and judge a repository. Nothing in it is written, and only `fetch` downloads anything.

    Args:
        path: The repository's directory, or the content of each file by its path.
        roots: Entry points, from the top of the repository, in place of discovering them.
        env: The environments to read, in place of all.
        var_files: Files of variables for Terraform's states, in place of discovering theirs.
        variables: Terraform variables, Flux substitutions and environment variables.
        workspace: The workspace of Terraform's states.
        config: A file to read in place of the repository's `wavegraph.yaml`, or such a file's content
            as a dictionary.
        revision: A Git revision to read in place of the work tree.
        since: A Git revision; only the findings introduced since then are reported.
        allow: Directories outside the repository that its own config may name.
        catalog: More catalog entries, each the text of a catalog file.
        cache: Where fetched content is kept, in place of the user's cache.
        fetch: First download the remote content that the cache lacks. What fails is a blind spot.

    >>> config = "{version: 1, phases: [{name: unseal, needs: [Namespace/vault]}]}"
    >>> load({"wavegraph.yaml": config}).prerequisites
    [Prerequisite(need='Namespace/vault', phases=<1>)]
    """
    reading = {
        "roots": [inside(root) for root in listed(roots)],
        "environments": listed(env),
        "var_files": listed(var_files),
        "variables": list((variables or {}).items()),
        "workspace": workspace,
        "config": None if isinstance(config, Mapping) else config,
        "config_text": _config_text(config) if isinstance(config, Mapping) else None,
        "revision": revision,
        "since": since,
        "allow": listed(allow),
        "catalog": listed(catalog),
        "cache": cache,
    }
    if not isinstance(path, Mapping):
        return Platform(_native.Loader(os.fspath(path), reading), fetch=fetch)
    files = [(inside(name), text.encode() if isinstance(text, str) else text) for name, text in path.items()]
    return Platform(_native.Loader(files, reading), fetch=fetch)


def _config_text(config: Mapping[str, Any]) -> str:
    """The config as JSON, which is YAML too, except for its way of escaping characters like emoji."""
    try:
        return json.dumps(dict(config), indent=2, ensure_ascii=False, default=_config_value)
    except (TypeError, ValueError) as error:
        raise ConfigError(f"the config cannot be written as YAML: {error}") from error


def _config_value(value: object) -> object:
    if isinstance(value, os.PathLike):
        return inside(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a {type(value).__name__}; use dictionaries, lists, strings, numbers and paths")


def restore(path: StrPath = ".") -> list[str]:
    """Undo a write that was killed halfway, and return the files that were put back.

    Until then `load` raises `ReadError`. Raises `WriteError` if a written file has been edited since.
    """
    with uninterrupted():
        return _native.restore(path)


def explain(rule: str) -> Rule:
    """What a rule finds, why that hurts and how to mend it."""
    return Rule._read(json.loads(_native.rule(rule)))


def rules() -> Table[Rule]:
    """Every rule."""
    return Table(Rule, (json.loads(_native.rule(rule)) for rule in _native.rule_ids()))


def catalog_names() -> list[str]:
    """The names of the built-in catalog's entries."""
    return _native.catalog_names()


def catalog_entry(name: str) -> str:
    """The text of a built-in catalog entry."""
    return _native.catalog_entry(name)


def learn_chart(*charts: StrPath, values: str | None = None) -> str:
    """Derive a catalog entry from versions of one chart, each a directory or an archive.

    `values` is YAML that the chart cannot render without. What could not be learned is a warning.
    """
    entry, problems = _native.learn_chart(charts, values)
    for problem in problems:
        warnings.warn(problem, stacklevel=2)
    return entry
