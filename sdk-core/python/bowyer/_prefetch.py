"""Runs several iterators ahead of their consumer, on threads and in bounded memory."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

_T = TypeVar("_T")


def chain_with_prefetch(
    iterators: Iterable[Iterator[_T]],
    thread_count: int,
    get_size: Callable[[_T], int],
    max_chunk_size: int,
) -> Iterator[_T]:
    """Like `chain.from_iterable`. It holds at most `thread_count + 2` chunks of items.

    A thread ends its work with a full chunk instead of waiting for the consumer, so an abandoned
    result cannot keep the interpreter from exiting.
    """
    is_closed = threading.Event()

    def read_chunk(iterator: Iterator[_T]) -> tuple[deque[_T], Iterator[_T] | None]:
        """Returns the next items, and `iterator` unless it has ended."""
        chunk: deque[_T] = deque()
        size = 0
        for item in iterator:
            chunk.append(item)
            size += get_size(item)
            if size >= max_chunk_size or is_closed.is_set():
                return chunk, iterator
        return chunk, None

    remaining = iter(iterators)
    executor = ThreadPoolExecutor(thread_count, __package__ or "")
    try:
        pending = deque(
            executor.submit(read_chunk, each) for each in islice(remaining, thread_count + 1)
        )
        while pending:
            chunk, unfinished = pending.popleft().result()
            if unfinished is not None:
                pending.appendleft(executor.submit(read_chunk, unfinished))
            elif (following := next(remaining, None)) is not None:
                pending.append(executor.submit(read_chunk, following))
            while chunk:
                yield chunk.popleft()
    finally:
        is_closed.set()
        # The garbage collector may run this on one of the threads, which cannot wait for itself.
        executor.shutdown(wait=False, cancel_futures=True)
