"""What is said while work goes on: on stderr, or in the log if a program called for the work."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_log = logging.getLogger("forecast_skill")
_log.addHandler(logging.NullHandler())

_to_log: ContextVar[bool] = ContextVar("to_log")


@contextmanager
def routed(*, to_log: bool) -> Iterator[None]:
    """The outermost choice holds, so a command speaks even through the functions that it calls."""
    token = _to_log.set(_to_log.get(to_log))
    try:
        yield
    finally:
        _to_log.reset(token)


def on_terminal() -> bool:
    return not _to_log.get(False) and sys.stderr.isatty()


def say(text: str, *, warning: bool = False, end: str = "\n") -> None:
    if _to_log.get(False):
        _log.log(logging.WARNING if warning else logging.INFO, text)
    else:
        print(text, end=end, file=sys.stderr, flush=True)
