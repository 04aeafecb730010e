"""What is said while work goes on: on stderr, or in the log if a program called for the work."""

import itertools
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

import click

_SECONDS_BETWEEN_LINES = 10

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


def say(text: str, *, warning: bool = False) -> None:
    if _to_log.get(False):
        _log.log(logging.WARNING if warning else logging.INFO, text)
    else:
        print(text, file=sys.stderr, flush=True)


@contextmanager
def status_line() -> Iterator[Callable[..., None]]:
    """What shows how far the work is: in place on a terminal, else in a line now and then."""
    in_lines = _to_log.get(False) or not sys.stderr.isatty()
    due = monotonic() + _SECONDS_BETWEEN_LINES

    def show(text: str, *, always: bool = False) -> None:
        nonlocal due
        bar.label = text
        bar.update(1)
        if in_lines and (always or monotonic() >= due):
            due = monotonic() + _SECONDS_BETWEEN_LINES
            say(text)

    with click.progressbar(
        itertools.count(), bar_template="%(label)s", file=sys.stderr, hidden=in_lines
    ) as bar:
        yield show
