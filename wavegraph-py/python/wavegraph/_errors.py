"""Why a call could not give a result. Faults in a repository are findings, never exceptions."""

from ._records import Location


class WavegraphError(Exception):
    """The base of wavegraph's exceptions. Each message says the cause and what to try.

    `location` is the line at fault, if one is. `__cause__` is the `OSError` underneath, or an exception
    with the text of any other error there, such as a parser's.
    """

    location: Location | None = None


class ReadError(WavegraphError):
    """The repository, a revision of it or a named root cannot be read."""


class ConfigError(WavegraphError):
    """`wavegraph.yaml` or a catalog entry is wrong."""


class NothingFoundError(WavegraphError):
    """The repository holds nothing that wavegraph reads."""


class UnknownNameError(WavegraphError, ValueError):
    """No phase, rule, state, format or catalog entry has this name, or several do."""


class InvalidError(WavegraphError, ValueError):
    """An argument or a saved graph makes no sense, such as a resource without a name."""


class ImpossibleError(WavegraphError):
    """What was asked for cannot be done, such as a split that a cycle prevents."""


class WriteError(WavegraphError):
    """Files could not be written."""
