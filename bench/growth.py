#!/usr/bin/env python3
"""Times `plan` at several sizes, on an ordinary cluster and on ones that defeat its shortcuts."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

MOST_SECONDS = 60
# 50,000 nodes are past the autoscaler's default limits.
NO_TOTALS = ["--cores-total=0:100000000", "--memory-total=0:1000000000"]

Json = dict[str, Any]
Case = Callable[[int], Iterator[Json]]


def kind(api_version: str, name: str, metadata: Json, **fields: Any) -> Json:
    return {"apiVersion": api_version, "kind": name, "metadata": metadata, **fields}


def machines(count: int, groups: int = 10) -> Iterator[Json]:
    """Of 16 CPUs and more, in groups that may grow fivefold."""

    def parts(group: int) -> tuple[Json, Json]:
        size = {"cpu": 16, "memory": f"{64 + group}Gi", "pods": 110}
        labels = {"pool": f"g{group}", "topology.kubernetes.io/zone": f"z{group % 3}"}
        return labels, {"capacity": size, "allocatable": size}

    for group in range(groups):
        labels, size = parts(group)
        spec = {
            "maxSize": 5 * count,
            "nodeSelector": {"pool": labels["pool"]},
            "template": {"labels": labels, **size},
        }
        yield kind("plimsoll/v1", "NodeGroup", {"name": labels["pool"]}, spec=spec)
    for node in range(count):
        labels, size = parts(node % groups)
        metadata = {"name": f"n{node}", "labels": {**labels, "kubernetes.io/hostname": f"n{node}"}}
        yield kind(
            "v1",
            "Node",
            metadata,
            status={**size, "conditions": [{"type": "Ready", "status": "True"}]},
        )


def pod_spec(millis: int, mebibytes: int = 512, **rules: Any) -> Json:
    requests = {"cpu": f"{millis}m", "memory": f"{mebibytes}Mi"}
    return {
        "containers": [{"name": "main", "image": "app", "resources": {"requests": requests}}],
        **rules,
    }


def replica_set(name: str, spec: Json, nodes: list[int | None]) -> Iterator[Json]:
    """With a pod on each of those nodes, or pending for None."""
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": spec}
    yield kind(
        "apps/v1",
        "ReplicaSet",
        {"name": name},
        spec={"replicas": len(nodes), "selector": {"matchLabels": labels}, "template": template},
    )
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name, "controller": True}
    for index, node in enumerate(nodes):
        metadata = {"name": f"{name}-{index}", "labels": labels, "ownerReferences": [owner]}
        if node is None:
            yield kind("v1", "Pod", metadata, spec=spec, status={"phase": "Pending"})
        else:
            yield kind(
                "v1",
                "Pod",
                metadata,
                spec={**spec, "nodeName": f"n{node}"},
                status={"phase": "Running"},
            )


def workloads(
    nodes: int, replicas: int, spec_of: Callable[[int], Json], pending: int = 4, running: int = 30
) -> Iterator[Json]:
    """So many pods run for each node, and so many more are pending."""
    places: list[int | None] = [pod % nodes for pod in range(running * nodes)]
    places += [None] * (pending * nodes)
    for index, first in enumerate(range(0, len(places), replicas)):
        yield from replica_set(f"w{index}", spec_of(index), places[first : first + replicas])


def ordinary(nodes: int) -> Iterator[Json]:
    yield from machines(nodes)
    yield from workloads(nodes, 50, lambda index: pod_spec(500, 256 * (1 + index % 8)))


def own_shapes(nodes: int) -> Iterator[Json]:
    yield from machines(nodes)
    yield from workloads(nodes, 1, lambda index: pod_spec(450 + index % 71, 100 + index % 1999))


def affinity_terms(nodes: int) -> Iterator[Json]:
    def spec_of(index: int) -> Json:
        term = {
            "topologyKey": "kubernetes.io/hostname",
            "labelSelector": {"matchLabels": {"app": f"w{index}"}},
        }
        return pod_spec(
            500,
            affinity={
                "podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
            },
        )

    yield from machines(nodes)
    yield from workloads(nodes, 10, spec_of)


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


def write(case: Case, nodes: int, path: Path) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps(each) + "\n" for each in case(nodes))


def measure(program: Path, path: Path) -> str:
    start = time.perf_counter()
    process = subprocess.Popen([program, "plan", "-f", path, *NO_TOTALS], stdout=subprocess.DEVNULL)
    patience = threading.Timer(MOST_SECONDS, process.kill)
    patience.start()
    _, status, usage = os.wait4(process.pid, 0)
    patience.cancel()
    if time.perf_counter() - start > MOST_SECONDS:
        return f"over {MOST_SECONDS} s"
    if status != 0:
        raise SystemExit(f"plan failed on {path}")
    return f"{time.perf_counter() - start:.2f} s, {usage.ru_maxrss // 1024:,} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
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
                # A child's peak memory starts from its parent's, so this process stays small.
                with ProcessPoolExecutor(1) as writer:
                    writer.submit(write, case, nodes, path).result()
                cells.append(measure(arguments.program, path))
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
