"""A command's standard streams, which may be closed or lead to a full disk."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from forecast_skill.errors import Failure, error_text, explained

_UNWRITABLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF, errno.EPIPE)


@contextmanager
def ending_cleanly(exit_status: int = 1, if_unwritten: str | None = None) -> Iterator[None]:
    """A Failure, or output that cannot be written, ends the program with its cause."""
    # Python has None for a closed stream. Opened the wrong way round, these fail only if used.
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        # Whatever the locale: no other encoding has every name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            with explained():
                yield
        finally:
            sys.stdout.flush()
    except Failure as failure:
        complain(failure)
        sys.exit(exit_status)
    except OSError as error:
        if error.errno not in _UNWRITABLE:
            raise
        # Python would try to write the rest on its way out.
        sys.stdout = io.StringIO()
        # A reader such as `head` has simply had enough.
        if error.errno != errno.EPIPE:
            cause = "it is closed" if error.errno == errno.EBADF else error.strerror
            target = error.filename or "the output"
            complain(Failure(f"cannot write {target}: {cause}", if_unwritten))
        sys.exit(exit_status)


def complain(failure: Failure) -> None:
    try:
        print(error_text(failure), file=sys.stderr, flush=True)
    except OSError:
        sys.stderr = io.StringIO()
