"""Judging that is put off, so that it can run while the server is busy with its part of a check."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")

# About 70 MB of records.
_MOST_ROWS_WAITING = 2_000_000


class Backlog(Generic[T]):
    """Jobs that wait their turn. While they hold too many rows, adding one runs the oldest."""

    def __init__(self) -> None:
        self.results: list[T] = []
        self._jobs: deque[tuple[Callable[[], T], int]] = deque()
        self._rows = 0

    def add(self, job: Callable[[], T], rows: int) -> None:
        self._jobs.append((job, rows))
        self._rows += rows
        while self._rows > _MOST_ROWS_WAITING:
            oldest, its_rows = self._jobs.popleft()
            self.results.append(oldest())
            self._rows -= its_rows

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Runs the rest on two more threads, and waits for them unless the block fails."""
        worker = ThreadPoolExecutor(max_workers=2)
        try:
            results = worker.map(lambda job: job(), [job for job, _ in self._jobs])
            self._jobs.clear()
            yield
            self.results += results
        finally:
            worker.shutdown(cancel_futures=True)
