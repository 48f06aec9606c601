"""The inputs of figures.py that plimsoll_bench does not write."""

import gzip
import math
import random
import re
from collections.abc import Iterator
from pathlib import Path

from objects import Json, keeps_apart, kind, machines, pod_spec, replica_set, spreads, write

SHOP = Path(__file__).resolve().parents[1] / "tests" / "data" / "shop"
NODES = 1000


def scattered(pods: int, replicas: int, ruled_share: float) -> Iterator[Json]:
    """Pods on random nodes, so that some break their anti-affinity or their spread."""
    dice = random.Random(1)
    yield from machines(NODES)
    for index in range(pods // replicas):
        name = f"w{index}"
        rules = dice.choice([keeps_apart, spreads])(name) if dice.random() < ruled_share else {}
        spec = pod_spec(dice.choice([100, 250, 500, 750]), **rules)
        yield from replica_set(name, spec, [dice.randrange(NODES) for _ in range(replicas)])


def slack() -> Iterator[Json]:
    yield from scattered(pods=15_000, replicas=15, ruled_share=0.2)
    for index in range(0, 1000, 7):
        spec = {"maxUnavailable": 1, "selector": {"matchLabels": {"app": f"w{index}"}}}
        status = {"disruptionsAllowed": 1, "currentHealthy": 15, "desiredHealthy": 14}
        yield kind(
            "policy/v1", "PodDisruptionBudget", {"name": f"w{index}"}, spec=spec, status=status
        )


def tangled() -> Iterator[Json]:
    yield from scattered(pods=30_000, replicas=20, ruled_share=0.7)
    arguments: dict[str, Json] = {
        "DefaultEvictor": {"nodeFit": True},
        "RemovePodsViolatingInterPodAntiAffinity": {},
        "RemovePodsViolatingTopologySpreadConstraint": {},
        "RemoveDuplicates": {},
        "LowNodeUtilization": {"thresholds": {"cpu": 50}, "targetThresholds": {"cpu": 90}},
    }
    _, evicting, *balancing = arguments
    profile = {
        "name": "default",
        "pluginConfig": [{"name": name, "args": each} for name, each in arguments.items()],
        "plugins": {"deschedule": {"enabled": [evicting]}, "balance": {"enabled": balancing}},
    }
    yield {"apiVersion": "descheduler/v1alpha2", "kind": "DeschedulerPolicy", "profiles": [profile]}


def autoscaled(name: str, millis: int) -> Iterator[Json]:
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": pod_spec(millis)}
    spec = {"replicas": 2, "selector": {"matchLabels": labels}, "template": template}
    yield kind("apps/v1", "Deployment", {"name": name}, spec=spec)
    usage = {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 60}}
    spec = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
        "minReplicas": 2,
        "maxReplicas": 200,
        "metrics": [{"type": "Resource", "resource": usage}],
    }
    yield kind("autoscaling/v2", "HorizontalPodAutoscaler", {"name": name}, spec=spec)


def write_week(path: Path) -> None:
    """A Scenario, and beside it its cluster and four noisy daily curves."""
    dice = random.Random(1)
    for curve in range(4):
        rows = ["time,value\n"]
        for minute in range(0, 7 * 1440, 5):
            tide = math.sin(math.tau * (minute / 1440 + curve / 16))
            rows.append(f"{minute}m,{dice.gauss(600 + 400 * tide, 25):.0f}\n")
        path.with_name(f"curve{curve}.csv").write_text("".join(rows))
    cluster = list(machines(NODES // 10, groups=3))
    loads = []
    for index in range(200):
        cluster += autoscaled(f"w{index}", dice.choice([250, 500, 1000]))
        loads.append(
            {"workload": f"deploy/w{index}", "csv": f"curve{index % 4}.csv", "cpuMillisPerUnit": 10}
        )
    write(cluster, path.with_name("week-cluster.json"))
    spec = {"files": ["week-cluster.json"], "duration": "168h", "podStartup": "10s", "load": loads}
    write([kind("plimsoll/v1", "Scenario", {"name": "week"}, spec=spec)], path)


def write_shops(path: Path) -> None:
    """The example dump as kubectl printed it, 40 times over, under other names."""
    dump = gzip.decompress((SHOP / f"cluster{path.suffix}.gz").read_bytes()).decode()
    with path.open("w") as file:
        for copy in range(40):
            renamed = re.sub(r'( "?namespace"?: "?)(?=[a-z])', rf"\1c{copy}-", dump)
            file.write(renamed.replace("ip-10-42-", f"ip-10-{copy}-"))
            file.write("---\n" if path.suffix == ".yaml" else "")
