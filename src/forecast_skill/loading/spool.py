"""Rows set aside on disk, so that no transaction is open while a slow pipe is read."""

import pickle
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from forecast_skill import progress
from forecast_skill.errors import Failure
from forecast_skill.loading.rows import Batch


@contextmanager
def spooled(batches: Iterable[Batch]) -> Iterator[Iterator[Batch]]:
    """Reads them all before the block begins, and gives them back one at a time."""
    counter, sizes = _Progress(), []
    try:
        with tempfile.TemporaryFile() as file:
            try:
                for batch in batches:
                    pickle.dump(batch, file)
                    sizes.append(len(batch))
                    counter.show(sum(sizes))
            finally:
                counter.end()
            file.seek(0)
            yield (pickle.load(file) for _ in sizes)
    except OSError as error:
        raise no_room(error.strerror) from None


def no_room(cause: str | None) -> Failure:
    return Failure(
        f"cannot keep the rows in a temporary file: {cause}",
        "Nothing was loaded. Make room, or name another directory in TMPDIR.",
    )


class _Progress:
    """One line that counts up on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._terminal = progress.on_terminal()
        self._pause = 0.5 if self._terminal else 10
        self._due = time.monotonic() + self._pause
        self._shown = False

    def show(self, count: int) -> None:
        if time.monotonic() >= self._due:
            self._due, self._shown = time.monotonic() + self._pause, True
            end = "\r" if self._terminal else "\n"
            progress.say(f"Read {count:,} rows", end=end)

    def end(self) -> None:
        if self._shown and self._terminal:
            progress.say("")
