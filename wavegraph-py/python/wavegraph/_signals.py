"""Holding off the signals that would end the interpreter between two files."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDING = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)
]


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Delivers those signals after the block, and leaves every handler as it was.

    One that has a handler in Python needs nothing, since that runs only once native code returns.
    Only the main thread may set handlers.
    """
    is_main = threading.current_thread() is threading.main_thread()
    held = [number for number in _ENDING if is_main and signal.getsignal(number) is signal.SIG_DFL]
    caught: list[int] = []
    try:
        for number in held:
            signal.signal(number, lambda number, _: caught.append(number))
        yield
    finally:
        for number in held:
            signal.signal(number, signal.SIG_DFL)
        for number in caught:
            signal.raise_signal(number)
