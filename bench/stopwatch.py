"""Measures a whole process."""

import multiprocessing
import resource
import subprocess
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    mebibytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:,} MiB"


def _run(command: tuple[str | Path, ...]) -> Cost:
    start = time.perf_counter()
    done = subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False
    )
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RuntimeError(f"{command} failed: {done.stderr}")
    return Cost(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)


def measure(*command: str | Path) -> Cost:
    # A child's peak memory starts from its parent's, so its parent is a fresh, small process.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_run, [command])
