"""Rows set aside on disk, so that no transaction is open while a slow pipe is read."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from forecast_skill import progress
from forecast_skill.errors import Failure
from forecast_skill.loading.rows import Batch


@contextmanager
def spooled(batches: Iterable[Batch]) -> Iterator[Iterator[Batch]]:
    """Reads them all before the block begins, and gives them back one at a time."""
    sizes = []
    try:
        with tempfile.TemporaryFile() as file:
            with progress.status_line() as show:
                for batch in batches:
                    pickle.dump(batch, file)
                    sizes.append(len(batch))
                    show(f"Read {sum(sizes):,} rows")
            file.seek(0)
            yield (pickle.load(file) for _ in sizes)
    except OSError as error:
        raise no_room(error.strerror) from None


def no_room(cause: str | None) -> Failure:
    return Failure(
        f"cannot keep the rows in a temporary file: {cause}",
        "Nothing was loaded. Make room, or name another directory in TMPDIR.",
    )
