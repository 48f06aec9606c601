"""Kubernetes objects for generated clusters."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]


READY = [{"type": "Ready", "status": "True"}]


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
            status={**size, "conditions": READY},
        )


def pod_spec(millis: int, mebibytes: int = 512, **rules: Any) -> Json:
    requests = {"cpu": f"{millis}m", "memory": f"{mebibytes}Mi"}
    return {
        "containers": [{"name": "main", "image": "app", "resources": {"requests": requests}}],
        **rules,
    }


def keeps_apart(app: str) -> Json:
    """Part of a pod's spec: no two on one node."""
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": app}}}
    return {
        "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    }


def spreads(app: str) -> Json:
    """Part of a pod's spec: as many in each zone."""
    constraint = {
        "maxSkew": 1,
        "topologyKey": "topology.kubernetes.io/zone",
        "whenUnsatisfiable": "DoNotSchedule",
        "labelSelector": {"matchLabels": {"app": app}},
    }
    return {"topologySpreadConstraints": [constraint]}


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
                status={"phase": "Running", "conditions": READY},
            )


def workloads(
    nodes: int, replicas: int, spec_of: Callable[[int], Json], pending: int = 4, running: int = 30
) -> Iterator[Json]:
    """So many pods run for each node, and so many more are pending."""
    places: list[int | None] = [pod % nodes for pod in range(running * nodes)]
    places += [None] * (pending * nodes)
    for index, first in enumerate(range(0, len(places), replicas)):
        yield from replica_set(f"w{index}", spec_of(index), places[first : first + replicas])


def write(objects: Iterable[Json], path: Path) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps(each) + "\n" for each in objects)
