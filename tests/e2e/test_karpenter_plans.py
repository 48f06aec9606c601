"""Where Karpenter leaves a cluster, and what it says of the nodes that stay."""

import json
import shlex

import pytest
from kube import ZONE, annotated, budget, deployment, pod, pod_spec
from node_pools import (
    CAPACITY_TYPE,
    DO_NOT_DISRUPT,
    INSTANCE_TYPE,
    TYPES,
    claimed_node,
    instance_type,
    node_pool,
    requirement,
)
from program import answer, run

from cluster import Cluster, write

SPOT = requirement(CAPACITY_TYPE, "spot")
MEDIUM = requirement(INSTANCE_TYPE, "medium")


def labels_of(cluster, key):
    return sorted(each["metadata"]["labels"][key] for each in cluster.objects("Node").values())


def protected(app):
    annotated(app["spec"]["template"], {DO_NOT_DISRUPT: "true"})
    return app


def test_a_cluster_grows_into_one_large_node_and_shrinks_into_a_small_one(running):
    cluster = running(*TYPES, node_pool(), deployment("web", 7))
    assert labels_of(cluster, INSTANCE_TYPE) == ["large"]
    smaller = cluster.after("--scale", "deploy/web=2")
    assert labels_of(smaller, INSTANCE_TYPE) == ["small"]
    assert smaller.result["cost"]["hourlyAfter"] == pytest.approx(0.12)
    assert smaller.result["peakNodeCount"] == 2


def test_sold_out_spot_gives_way_to_on_demand_and_back(running):
    either = requirement(CAPACITY_TYPE, "spot", "on-demand")
    empty = running(*TYPES, node_pool("main", either))
    sold_out = empty.after("--stock-out", f"{CAPACITY_TYPE}=spot", [deployment("web", 1)])
    assert labels_of(sold_out, CAPACITY_TYPE) == ["on-demand"]
    assert labels_of(sold_out.after(), CAPACITY_TYPE) == ["on-demand"]
    assert sold_out.after("--stock-out", "capacity-type=spot").said("warnings", "no node has")
    restocked = sold_out.after("--delete", "configmap/kube-system/plimsoll-outages")
    assert labels_of(restocked, CAPACITY_TYPE) == ["spot"]


def test_a_failed_zone_gets_no_new_node(running):
    cluster = running(*TYPES, node_pool("main", MEDIUM), deployment("web", 6, pod_spec("3")))
    after = cluster.after("--fail", f"{ZONE}=a")
    assert after.result["pending"] == []
    assert labels_of(after, ZONE).count("b") == 6


def test_deleting_a_pool_moves_its_pods_past_any_budget(running):
    frozen = node_pool("old", weight=10, disruption={"budgets": [{"nodes": "0"}]})
    cluster = running(*TYPES, frozen, node_pool("new"), deployment("web", 2))
    assert cluster.sizes() == {"new": 0, "old": 1}
    assert cluster.after("--delete", "nodepool/old").sizes() == {"new": 1, "old": 0}


@pytest.mark.parametrize(
    ("grace", "stays"), [({}, True), ({"terminationGracePeriod": "1h"}, False)]
)
def test_an_expired_node_waits_for_a_protected_pod_unless_it_has_a_grace_period(
    tmp_path, grace, stays
):
    objects = [*TYPES, node_pool("main", MEDIUM), *claimed_node("a", expireAfter="24h", **grace)]
    cluster = Cluster(
        tmp_path, write(tmp_path, [*objects, protected(deployment("web", 1))])
    ).after()
    later = cluster.after("--now=2026-03-03T09:00:00Z")
    assert later.column("blocked", "node") == (["a"] if stays else [])
    assert later.column("evictions", "cause") == ([] if stays else ["Expired"])
    assert later.said("warnings", "times out after 1h") != stays


def test_a_loop_that_never_ends_is_reported(running):
    plan = running(*TYPES, node_pool(claim={"expireAfter": "1s"}), deployment("web", 1)).result
    assert not plan["settled"]
    assert "because it has expired" in plan["cycle"][0]


def test_a_static_pool_follows_its_replicas(tmp_path):
    gate = "--feature-gates=StaticCapacity=true"
    cluster = Cluster(tmp_path, write(tmp_path, [*TYPES, node_pool(replicas=3)]))
    assert cluster.after().sizes() == {"main": 0}
    assert cluster.after(gate).after(gate, [node_pool(replicas=1)]).sizes() == {"main": 1}


def verdicts(cluster, *words):
    return answer("explain", "nodes", "-f", cluster.path, "--now=2030-01-01T00:00:00Z", *words)


def held(running, pool, *objects):
    """One node that is larger than its pod needs, and that only `pool` or `objects` keep."""
    never = {"expireAfter": "Never"}
    large = node_pool("main", requirement(INSTANCE_TYPE, "large"), claim=never)
    pool["spec"]["template"]["spec"] |= never
    first = running(*TYPES, large, *objects)
    return Cluster(
        first.folder, write(first.folder, [*json.loads(first.path.read_text())["items"], pool])
    )


WEB = deployment("web", 1)


@pytest.mark.parametrize(
    ("pool", "objects", "reasons", "fixes"),
    [
        (
            node_pool(disruption={"consolidationPolicy": "WhenEmpty"}),
            [WEB],
            ["NotEmpty"],
            ["WhenEmptyOrUnderutilized"],
        ),
        (
            node_pool(disruption={"consolidateAfter": "Never"}),
            [WEB],
            ["ConsolidationDisabled"],
            ["consolidateAfter"],
        ),
        (
            node_pool(disruption={"budgets": [{"nodes": "0"}]}),
            [WEB],
            ["BlockedByBudget"],
            ["/budgets/0/nodes"],
        ),
        (
            node_pool("main", requirement(INSTANCE_TYPE, "large")),
            [WEB],
            ["NoCheaperReplacement"],
            ["/requirements/0"],
        ),
        (node_pool(), [WEB, budget("web", minAvailable=1)], ["NotEnoughPdb"], ["patch pdb/web"]),
        (
            node_pool(disruption={"consolidationPolicy": "WhenEmpty", "budgets": [{"nodes": "0"}]}),
            [protected(deployment("web", 1))],
            ["DoNotDisruptAnnotation", "NotEmpty", "BlockedByBudget"],
            ["patch deployment/web", "WhenEmptyOrUnderutilized", "/budgets/0/nodes"],
        ),
    ],
)
def test_every_reason_comes_with_a_fix_and_its_saving(running, pool, objects, reasons, fixes):
    explanation = verdicts(held(running, pool, *objects))
    (row,) = explanation["nodes"]
    assert [each["reason"] for each in row["blockers"]] == reasons
    for blocker, fix in zip(row["blockers"], fixes, strict=True):
        assert fix in blocker["fix"]
        assert shlex.split(blocker["fix"])[0] == "kubectl"
    (proposal,) = explanation["proposals"]
    assert (row["hourlySaving"], proposal["hourlySaving"]) == pytest.approx((0.27, 0.27))


def test_a_removable_node_has_its_replacement_and_the_next_command(running):
    explanation = verdicts(held(running, node_pool(), WEB))
    (row,) = explanation["nodes"]
    assert (row["reason"], row["replacement"]["instanceTypes"]) == (
        "Underutilized",
        ["small", "medium"],
    )
    assert explanation["nextDisruption"]["nodes"] == [row["node"]]
    assert explanation["together"]["hourlyCost"] == pytest.approx(0.27)


@pytest.mark.parametrize(("count", "is_enough"), [(11, False), (15, True)])
def test_spot_to_spot_needs_its_gate_and_fifteen_cheaper_types(running, count, is_enough):
    cheaper = [instance_type(f"tiny-{i}", 1, 0.05 + i / 1000) for i in range(count)]
    pool = node_pool("main", SPOT, claim={"expireAfter": "Never"})
    first = running(TYPES[2], pool, WEB)
    more = ("-f", write(first.folder, cheaper))
    explanation = verdicts(first, *more)
    (blocker,) = explanation["nodes"][0]["blockers"]
    assert (blocker["reason"], blocker["fix"]) == (
        "SpotToSpotDisabled",
        "--feature-gates=SpotToSpotConsolidation=true",
    )
    assert len(explanation["proposals"]) == is_enough

    (row,) = verdicts(first, *more, blocker["fix"])["nodes"]
    assert [each["why"] for each in row["blockers"]] == (
        []
        if is_enough
        else [
            "has too few replacements: 11 cheaper spot types would do, and spot-to-spot "
            "consolidation needs 15"
        ]
    )


@pytest.mark.parametrize(("version", "reason"), [("1.4", "Drifted"), ("1.5", "Empty")])
def test_emptiness_comes_before_drift_from_release_1_5(tmp_path, version, reason):
    objects = [*TYPES, node_pool("main", requirement(ZONE, "b")), *claimed_node("a")]
    words = ("-f", write(tmp_path, objects), f"--karpenter-version={version}")
    assert answer("explain", "nodes", *words)["nextDisruption"]["reason"] == reason


@pytest.mark.parametrize(("version", "removable"), [("1.11", True), ("1.12", False)])
def test_a_duration_protects_a_pod_from_release_1_12(tmp_path, version, removable):
    guest = annotated(pod("guest", nodeName="a"), {DO_NOT_DISRUPT: "1h"})
    words = ("-f", write(tmp_path, [*TYPES, node_pool(), *claimed_node("a"), guest]))
    (row,) = answer("explain", "nodes", *words, f"--karpenter-version={version}")["nodes"]
    assert row["removable"] == removable


def test_a_refusal_says_when_pending_pods_need_the_new_nodes(tmp_path):
    def reason(*more):
        guest = pod("guest", cpu="3", nodeName="a")
        objects = [*TYPES, node_pool("main", MEDIUM), *claimed_node("a"), guest, *more]
        return run("explain", "nodes", "-f", write(tmp_path, objects)).stdout

    refused = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
    pending = {**pod("late", cpu="3"), "status": {"phase": "Pending", "conditions": [refused]}}
    assert "already wait" not in reason()
    assert (
        "would need 2 new nodes for its pods; Karpenter also counts the pods that already wait"
        in " ".join(reason(pending).split())
    )


@pytest.mark.parametrize(("version", "count"), [("1.6", 60), ("1.7", 70)])
def test_a_claim_names_more_than_60_types_from_release_1_7(tmp_path, version, count):
    types = [instance_type(f"type-{i}", 2, 0.1) for i in range(70)]
    words = ("-f", write(tmp_path, [*types, node_pool()]), "--apply", write(tmp_path, [WEB]))
    (claim,) = answer("explain", "scale-up", *words, f"--karpenter-version={version}")["nodeClaims"]
    assert len(claim["instanceTypes"]) == count
