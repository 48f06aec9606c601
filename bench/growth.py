#!/usr/bin/env python3
"""Times `plan` at several sizes, on an ordinary cluster and on ones that defeat its shortcuts."""

import argparse
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from objects import Json, keeps_apart, kind, machines, pod_spec, workloads, write
from stopwatch import measure

# 50,000 nodes are past the autoscaler's default limits.
NO_TOTALS = ["--cores-total=0:100000000", "--memory-total=0:1000000000"]

Case = Callable[[int], Iterator[Json]]


def ordinary(nodes: int) -> Iterator[Json]:
    yield from machines(nodes)
    yield from workloads(nodes, 50, lambda index: pod_spec(500, 256 * (1 + index % 8)))


def own_shapes(nodes: int) -> Iterator[Json]:
    yield from machines(nodes)
    yield from workloads(nodes, 1, lambda index: pod_spec(450 + index % 71, 100 + index % 1999))


def affinity_terms(nodes: int) -> Iterator[Json]:
    yield from machines(nodes)
    yield from workloads(nodes, 10, lambda index: pod_spec(500, **keeps_apart(f"w{index}")))


def one_workload(nodes: int) -> Iterator[Json]:
    yield from machines(nodes)
    yield from workloads(nodes, 100 * nodes, lambda _: pod_spec(500))


def many_groups(nodes: int) -> Iterator[Json]:
    yield from machines(nodes, groups=300)
    yield from workloads(
        nodes,
        50,
        lambda index: pod_spec(
            500, nodeSelector={} if index < 0.6 * nodes else {"pool": f"g{index % 300}"}
        ),
    )


def preemption_chains(nodes: int) -> Iterator[Json]:
    """Each pending pod displaces one of the next lower of 100 priorities, and so on down."""
    dice = random.Random(1)
    yield from machines(nodes)
    for level in range(100):
        yield kind("scheduling.k8s.io/v1", "PriorityClass", {"name": f"p{level}"}, value=level)

    def spec_of(index: int) -> Json:
        level = dice.randrange(99) if index < 0.8 * nodes else 99
        return pod_spec(2000, priorityClassName=f"p{level}", priority=level)

    yield from workloads(nodes, 10, spec_of, pending=1, running=8)


def shrinking(nodes: int) -> Iterator[Json]:
    yield from machines(nodes)
    yield from workloads(nodes, 50, lambda _: pod_spec(500), pending=0, running=10)


CASES: list[Case] = [
    ordinary,
    own_shapes,
    affinity_terms,
    one_workload,
    many_groups,
    preemption_chains,
    shrinking,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of a release build")
    parser.add_argument("--cases", nargs="+", choices=[case.__name__ for case in CASES])
    parser.add_argument("--nodes", nargs="+", type=int, default=[500, 5000, 50_000])
    parser.add_argument("--keep", type=Path, help="a folder for the clusters")
    arguments = parser.parse_args()

    print("| cluster |", " | ".join(f"{nodes:,} nodes" for nodes in arguments.nodes), "|")
    print("| --- " * (1 + len(arguments.nodes)) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for case in CASES:
            if arguments.cases and case.__name__ not in arguments.cases:
                continue
            cells = [case.__name__.replace("_", " ")]
            for nodes in arguments.nodes:
                path = (arguments.keep or Path(scratch)) / f"{case.__name__}-{nodes}.json"
                write(case(nodes), path)
                cells.append(
                    str(measure(arguments.build / "plimsoll", "plan", "-f", path, *NO_TOTALS))
                )
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
