"""Why nodes stay, and where the autoscaler and the descheduler leave a cluster."""

import json

import pytest
from kube import (
    HOSTNAME,
    annotated,
    budget,
    daemon_set,
    deployment,
    group,
    low_node_utilization,
    node,
    pod_spec,
    rolling,
)
from program import answer, run

from cluster import write

SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict"


def spread_over_hosts(app):
    constraint = {
        "maxSkew": 1,
        "topologyKey": HOSTNAME,
        "whenUnsatisfiable": "DoNotSchedule",
        "labelSelector": {"matchLabels": {"app": app}},
    }
    return {"topologySpreadConstraints": [constraint]}


def explained(cluster, *flags):
    return answer("explain", "nodes", "-f", cluster.path, *flags)


def test_hostname_spread_keeps_every_node_and_is_named(running):
    web = deployment("web", 5, pod_spec("100m", **spread_over_hosts("web")))
    cluster = running(group("g", 5), web)
    nodes = explained(cluster, "--autoscaler-version=1.31")["nodes"]
    assert [row["reason"] for row in nodes] == ["NoPlaceToMovePods"] * 5
    (blocker,) = nodes[0]["blockers"]
    assert "maxSkew 1" in blocker["why"] and HOSTNAME in blocker["why"]
    assert answer("plan", "-f", cluster.path, "--autoscaler-version=1.31")["removedNodes"] == []


def test_nodes_full_of_daemons_stay_until_their_requests_are_ignored(running):
    cluster = running(group("g", 2, cpu=1), daemon_set("agent", pod_spec("630m")))
    result = explained(cluster)
    assert [row["reason"] for row in result["nodes"]] == ["NotUnderutilized"] * 2
    fix = "--ignore-daemonsets-utilization"
    assert fix in result["nodes"][0]["blockers"][0]["fix"]
    assert result["proposals"][0]["nodesFreed"] == 2
    assert all(row["removable"] for row in explained(cluster, fix)["nodes"])


def test_a_pod_that_overfills_any_node_is_evicted_for_ever(tmp_path):
    nodes = [node("a"), node("b")]
    for each in nodes:
        each["status"]["allocatable"]["memory"] = "16Gi"
    big = pod_spec(container={"resources": {"requests": {"memory": "12Gi"}}})
    policy = low_node_utilization({"memory": 25}, {"memory": 70})
    path = write(tmp_path, [*nodes, deployment("cache", 1, big), policy])
    plan = answer("plan", "-f", path)
    assert not plan["settled"]
    (sentence,) = plan["cycle"]
    assert "default/cache" in sentence and "LowNodeUtilization" in sentence
    assert run("plan", "-f", path, "--fail-on=unsettled").returncode == 1


def test_a_template_that_promises_too_much_is_believed_once(tmp_path):
    optimistic = group("g", cpu=2, boots={"allocatable": {"cpu": "1930m"}})
    path = write(tmp_path, [optimistic, deployment("web", 1, pod_spec("1950m"))])
    saved = tmp_path / "saved.json"
    plan = answer("plan", "-f", path, "--save", saved)
    assert plan["settled"]
    assert (plan["peakNodeCount"], plan["nodeCountAfter"]) == (1, 0)
    (pending,) = plan["pending"]
    assert "1.93" in pending["why"]
    assert any("template" in warning and "1930m" in warning for warning in plan["warnings"])
    assert answer("plan", "-f", saved)["peakNodeCount"] == 0


def test_every_blocker_is_listed_and_their_fixes_together_free_the_node(running):
    scratch = pod_spec("100m", volumes=[{"name": "tmp", "emptyDir": {}}])
    pinned = deployment("pinned", 1, pod_spec("100m"))
    annotated(pinned["spec"]["template"], {SAFE_TO_EVICT: "false"})
    guarded = [deployment("guarded", 1, pod_spec("100m")), budget("guarded", minAvailable=1)]
    cluster = running(group("g", 1), deployment("scratch", 1, scratch), pinned, *guarded)
    cluster = cluster.after([group("spare", 1, minSize=1)])
    result = explained(cluster, "pool=g")
    (row,) = result["nodes"]
    assert {each["reason"] for each in row["blockers"]} == {
        "LocalStorageRequested",
        "NotSafeToEvictAnnotation",
        "NotEnoughPdb",
    }
    assert all(each["fix"] for each in row["blockers"])
    (proposal,) = result["proposals"]
    assert (proposal["nodesFreed"], len(proposal["fixes"])) == (1, 3)


@pytest.mark.parametrize(
    ("flags", "left"),
    [
        ([], 1),
        (["--nodes=3:10:g"], 3),
        (["--cores-total=8:100"], 2),
        (["--scale-down-utilization-threshold=0.1"], 4),
        (["--scale-down-enabled=false"], 4),
    ],
)
def test_a_plan_shrinks_an_idle_group_as_far_as_it_may(running, flags, left):
    cluster = running(group("g", 4), deployment("web", 4, pod_spec("500m")))
    plan = answer("plan", "-f", cluster.path, *flags)
    assert (plan["peakNodeCount"], plan["nodeCountAfter"], plan["pending"]) == (4, left, [])
    assert len(plan["removedNodes"]) == 4 - left


def test_nodes_that_were_added_for_a_surge_count_in_the_peak_and_go_again(running):
    cluster = running(group("g"), deployment("web", 7, strategy=rolling("100%", 0)))
    plan = answer("plan", "-f", cluster.path, "--restart=deploy/web")
    assert (plan["nodeCountBefore"], plan["peakNodeCount"], plan["nodeCountAfter"]) == (2, 4, 2)


def test_nodes_that_could_each_go_cannot_all_go(running):
    result = explained(running(group("g", 3), deployment("web", 3, pod_spec("1500m"))))
    assert all(row["removable"] for row in result["nodes"])
    assert len(result["together"]["nodes"]) == 1


def test_running_pods_of_a_dump_without_conditions_count_as_healthy(running, tmp_path):
    web = deployment("web", 4, pod_spec("100m"))
    dump = json.loads(running(group("g", 4), web, budget("web", maxUnavailable=1)).path.read_text())
    for item in dump["items"]:
        if item["kind"] == "Pod":
            item["status"] = {"phase": "Running"}
    assert answer("plan", "-f", write(tmp_path, dump["items"]))["nodeCountAfter"] == 1


def test_without_an_autoscaler_a_node_in_no_group_is_explained(tmp_path):
    path = write(tmp_path, [group("g", 1), node("member", labels={"pool": "g"}), node("alone")])
    rows = answer("explain", "nodes", "-f", path, "--autoscaler=none")["nodes"]
    assert {row["node"]: row["reason"] for row in rows}["alone"] == "NotAutoscaled"
