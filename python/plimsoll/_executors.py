"""Spreads runs over an executor. Each worker gets the job once, and not with each run."""

import os
import uuid
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from queue import SimpleQueue
from typing import Any, Protocol, TypeAlias

from plimsoll import _native
from plimsoll._request import Request


class Job(Protocol):
    request: Request

    def run(self, index: int, call: _native.Call | None = None) -> bytes: ...


Runs: TypeAlias = Generator[tuple[int, bytes], None, None]

# In a worker: the jobs of the last few sweeps.
_received: deque[tuple[str, Job]] = deque(maxlen=4)


def _run(job: Job, index: int) -> bytes:
    return job.run(index)


def _same(job: Job) -> Job:
    return job


def _receive(key: str, job: Job) -> None:
    if key not in dict(_received.copy()):
        _received.append((key, job))


def _run_if_received(key: str, index: int) -> bytes | None:
    job = dict(_received.copy()).get(key)
    return job.run(index) if job else None


def _cancel(futures: Iterable[Future[Any]]) -> None:
    for future in futures:
        future.cancel()


def _as_they_finish(futures: dict[Future[bytes], int]) -> Runs:
    try:
        for future in as_completed(futures):
            yield futures[future], future.result()
    finally:
        _cancel(futures)


def _on_threads(job: Job, indices: list[int], threads: Executor) -> Runs:
    call = job.request.call()
    try:
        yield from _as_they_finish({threads.submit(job.run, each, call): each for each in indices})
    finally:
        call.stop()


def _on_dask(job: Job, indices: list[int], executor: Any) -> Runs:
    # As a task's result, and not scattered, the job outlives the loss of any worker.
    # The executor's options may confine it to some workers.
    shared = executor._client.submit(_same, job, **{**executor._kwargs, "pure": False})
    yield from _as_they_finish({executor.submit(_run, shared, each): each for each in indices})


def _on_any(job: Job, indices: list[int], executor: Executor) -> Runs:
    """Sends the job again whenever a worker turns out to lack it.

    An executor cannot address a worker, but that one is idle first, so it is likely to get the job.
    """
    key = uuid.uuid4().hex
    running: dict[Future[Any], int | None] = {}
    done: SimpleQueue[Future[Any]] = SimpleQueue()
    waiting = list(indices)

    def submit(index: int | None) -> None:
        future = (
            executor.submit(_receive, key, job)
            if index is None
            else executor.submit(_run_if_received, key, index)
        )
        running[future] = index
        future.add_done_callback(done.put)

    try:
        submit(None)
        while running:
            future = done.get()
            index, run = running.pop(future), future.result()
            if index is None:
                for each in waiting:
                    submit(each)
                waiting.clear()
            elif run is not None:
                yield index, run
            else:
                if not waiting:
                    submit(None)
                waiting.append(index)
    finally:
        _cancel(running)


def finished_runs(job: Job, indices: list[int], executor: Any, threads: int | None) -> Runs:
    if not indices:
        return
    if executor is None:
        with ThreadPoolExecutor(threads or os.cpu_count()) as own:
            yield from _on_threads(job, indices, own)
    elif isinstance(executor, ThreadPoolExecutor):
        yield from _on_threads(job, indices, executor)
    elif any(each.__module__.startswith("distributed.") for each in type(executor).__mro__):
        is_client = not isinstance(executor, Executor)
        yield from _on_dask(job, indices, executor.get_executor() if is_client else executor)
    else:
        yield from _on_any(job, indices, executor)
