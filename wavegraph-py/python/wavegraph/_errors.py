"""Why a call could not give a result. Faults in a repository are findings, never exceptions."""


class WavegraphError(Exception):
    """The base of wavegraph's exceptions. Each message says the cause and what to try."""


class ReadError(WavegraphError):
    """The repository, a revision of it or a named root cannot be read."""


class ConfigError(WavegraphError):
    """`wavegraph.yaml` or a catalog entry is wrong."""


class NothingFoundError(WavegraphError):
    """The repository holds nothing that wavegraph reads."""


class UnknownNameError(WavegraphError, ValueError):
    """No phase, rule, state, format or catalog entry has this name, or several do."""


class ImpossibleError(WavegraphError):
    """What was asked for cannot be done, such as a split that a cycle prevents."""


class WriteError(WavegraphError):
    """Files could not be written."""
