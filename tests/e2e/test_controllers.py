"""Workloads become pods as their controllers would make them."""

import json

import pytest
from kube import (
    ZONE,
    annotated,
    budget,
    claim_template,
    cron_job,
    daemon_set,
    deployment,
    group,
    job,
    node,
    pod_spec,
    priority_class,
    quota,
    rolling,
    stateful_set,
    zonal_storage,
)
from program import run

from cluster import Cluster, write

V2 = pod_spec(image="app:2")


def edited(cluster, edit):
    """The cluster, with `edit` called on its pods."""
    items = json.loads(cluster.path.read_text())["items"]
    edit([each for each in items if each["kind"] == "Pod"])
    return Cluster(cluster.folder, write(cluster.folder, items))


@pytest.mark.parametrize(
    ("strategy", "nodes"),
    [
        (rolling(0, 1), 2),
        ({"type": "Recreate"}, 2),
        (rolling(1, 0), 3),
        (rolling("100%", 0), 4),
    ],
)
def test_a_rollout_needs_nodes_for_its_surge(running, strategy, nodes):
    before = running(group("a"), deployment("web", 8))
    after = before.after([deployment("web", 8, V2, strategy=strategy)])
    assert after.images("web") == {"app:2": 8}
    assert (before.sizes(), after.sizes()) == ({"a": 2}, {"a": nodes})


def test_a_rollout_stalls_when_its_new_pods_fit_nowhere(running):
    before = running(node("n", cpu=8), deployment("web", 8))
    after = before.after([deployment("web", 8, pod_spec(cpu="9", image="app:2"))])
    # 25% may be unavailable, and 25% surge.
    assert after.images("web") == {"app:1": 6}
    assert after.column("pending", "causedByChange") == [True] * 4
    assert after.said("stalled", "0 of 8 new pods available and 6 old ones left")


def test_the_table_names_the_first_stalled_rollouts_and_counts_the_rest(running):
    before = running(node("n", cpu=20), *(deployment(f"web-{i}", 1) for i in range(20)))
    printed = run(*before.words("plan", "--restart", "all")).stdout
    assert printed.count(" stalls with ") == 15
    assert "And 5 more; -o json has them all." in printed


def test_a_stalled_rollout_goes_on_from_a_saved_cluster(running):
    stalled = running(node("n"), deployment("web", 4)).after(
        [deployment("web", 4, V2, strategy=rolling(1, 0))]
    )
    assert stalled.images("web") == {"app:1": 4}
    assert stalled.after([group("a")]).images("web") == {"app:2": 4}


def test_a_paused_deployment_does_not_roll(running):
    after = running(node("n"), deployment("web", 2)).after([deployment("web", 2, V2, paused=True)])
    assert after.images("web") == {"app:1": 2}


def test_scale_in_takes_pending_pods_first(running):
    before = running(node("n"), deployment("web", 6))
    assert before.spread("web") == {"n": 4, None: 2}
    assert before.after("--scale", "deploy/web=4").spread("web") == {"n": 4}


def test_scale_in_then_goes_by_deletion_cost_and_then_by_crowding(running):
    before = running(node("big", cpu=3), node("small", cpu=1), deployment("web", 4))
    assert before.after("--scale", "deploy/web=1").spread("web") == {"small": 1}

    def cheapen(pods):
        (lone,) = [pod for pod in pods if pod["spec"]["nodeName"] == "small"]
        annotated(lone, {"controller.kubernetes.io/pod-deletion-cost": "-1"})

    assert edited(before, cheapen).after("--scale", "deploy/web=3").spread("web") == {"big": 3}


def test_new_replicas_have_the_sidecar_that_was_injected_into_running_ones(running):
    def inject(pods):
        for pod in pods:
            pod["spec"]["containers"] += pod_spec(container={"name": "proxy"})["containers"]

    before = edited(running(node("n", cpu=6), deployment("web", 1)), inject)
    assert before.after("--scale", "deploy/web=4").spread("web") == {"n": 3, None: 1}
    assert before.after([deployment("web", 4, V2, strategy={"type": "Recreate"})]).images(
        "web"
    ) == {"app:2": 3}


def test_a_stateful_set_waits_for_each_pod_unless_it_is_parallel(running):
    ordered = running(node("n", cpu=2), stateful_set("db", 5))
    assert ordered.column("pending", "pod") == ["default/db-2"]
    assert ordered.said("stalled", "does not create 2 more pods while db-2 is not ready")
    parallel = running(node("n", cpu=2), stateful_set("db", 5, podManagementPolicy="Parallel"))
    assert parallel.spread("db") == {"n": 2, None: 3}


def test_a_stateful_set_rolls_from_the_top_down_to_its_partition(running):
    strategy = {"rollingUpdate": {"partition": 1}}
    after = running(node("n"), stateful_set("db", 3)).after(
        [stateful_set("db", 3, V2, updateStrategy=strategy)]
    )
    assert after.column("placements", "pod") == ["default/db-2", "default/db-1"]


@pytest.fixture
def database(running):
    """db-0 and db-1 fill one node each, in different zones."""
    nodes = [node(zone, labels={ZONE: zone}) for zone in "ab"]
    db = stateful_set("db", 2, pod_spec(cpu="3"), volumeClaimTemplates=[claim_template()])
    return running(*nodes, zonal_storage(), db)


def test_a_claim_ties_its_pod_to_a_zone(database):
    assert sorted(database.objects("PersistentVolumeClaim")) == [
        "data-db-0",
        "data-db-1",
    ]
    home = database.pods("db")["db-1"]["spec"]["nodeName"]
    elsewhere = group("elsewhere", labels={ZONE: "c"})
    stranded = database.after([elsewhere], "--reclaim", home)
    assert stranded.column("pending", "pod") == ["default/db-1"]
    assert stranded.sizes() == {"elsewhere": 0}
    mended = stranded.after([group("home", labels={ZONE: home})])
    assert mended.sizes() == {"elsewhere": 0, "home": 1}
    assert not mended.result["pending"]


def test_claims_outlive_a_scale_in(database):
    after = database.after("--scale", "sts/db=1")
    assert list(after.pods("db")) == ["db-0"]
    assert len(after.objects("PersistentVolumeClaim")) == 2


@pytest.mark.parametrize(
    ("when", "change", "left"),
    [("whenScaled", "--scale=sts/db=1", 1), ("whenDeleted", "--delete=sts/db", 0)],
)
def test_a_retention_policy_deletes_claims(running, when, change, left):
    db = stateful_set(
        "db",
        2,
        volumeClaimTemplates=[claim_template()],
        persistentVolumeClaimRetentionPolicy={when: "Delete"},
    )
    after = running(node("n"), zonal_storage(), db).after(change)
    assert len(after.objects("PersistentVolumeClaim")) == left


def test_a_daemon_set_has_a_pod_for_each_node_that_it_tolerates(running):
    tainted = node("tainted", taints=[{"key": "gpu", "effect": "NoSchedule"}])
    nodes = [
        node("plain"),
        node("cordoned", unschedulable=True),
        node("small", cpu=1),
        tainted,
    ]
    after = running(*nodes).after([daemon_set("logs", pod_spec(cpu="2"))])
    assert after.spread("logs") == {"plain": 1, "cordoned": 1, None: 1}


def test_daemons_take_room_on_new_nodes(running):
    after = running(group("a"), daemon_set("logs")).after([deployment("web", 12)])
    assert after.sizes() == {"a": 4}
    assert list(after.spread("logs").values()) == [1] * 4


def test_a_daemon_sets_rollout_stops_at_the_first_node_without_room(running):
    before = running(node("a", cpu=1), node("b", cpu=1), node("c", cpu=1), daemon_set("logs"))
    assert before.after([daemon_set("logs", V2)]).images("logs") == {"app:2": 3}
    after = before.after("--requests", "ds/logs=cpu:2")
    assert after.spread("logs")[None] == 1
    assert after.said("stalled", "2 old pods left")


@pytest.mark.parametrize(
    ("spec", "pods"),
    [
        ({}, 1),
        ({"parallelism": 3}, 3),
        ({"parallelism": 3, "completions": 2}, 2),
        ({"parallelism": 3, "suspend": True}, 0),
    ],
)
def test_a_job_runs_its_parallelism(running, spec, pods):
    assert len(running(node("n")).after([job("etl", **spec)]).pods("etl")) == pods


def test_an_applied_cron_job_is_assumed_to_run_one_job(running):
    assert not running(node("n"), cron_job("report")).pods("report")
    assert not running(node("n")).after([cron_job("report", suspend=True)]).pods("report")
    after = running(node("n")).after([cron_job("report")])
    assert after.spread("report") == {"n": 1}
    assert after.said("assumed", "CronJob that is new or changed runs one Job")


@pytest.mark.parametrize(
    ("policy", "images"),
    [
        ("Allow", {"app:1": 1, "app:2": 1}),
        ("Forbid", {"app:1": 1}),
        ("Replace", {"app:2": 1}),
    ],
)
def test_a_cron_job_heeds_its_concurrency_policy(running, policy, images):
    before = running(node("n")).after([cron_job("report")])
    after = before.after([cron_job("report", V2, concurrencyPolicy=policy)])
    assert after.images("report") == images


def test_a_budget_follows_its_pods(running):
    def allowed(cluster):
        return cluster.objects("PodDisruptionBudget")["web"]["status"]["disruptionsAllowed"]

    before = running(node("n"), deployment("web", 3), budget("web", minAvailable=2))
    assert allowed(before) == 1
    assert allowed(before.after("--scale", "deploy/web=6")) == 2


@pytest.mark.parametrize(
    ("workload", "spec", "allowed"),
    [
        (deployment("web", 3), {}, 0),
        (job("web", parallelism=3), {"maxUnavailable": 1}, 0),
        (job("web", parallelism=3), {"minAvailable": "10%"}, 0),
        (job("web", parallelism=3), {"minAvailable": 1}, 2),
    ],
)
def test_a_budget_that_can_count_no_replicas_allows_nothing(running, workload, spec, allowed):
    (saved,) = (
        running(node("n"), workload, budget("web", **spec)).objects("PodDisruptionBudget").values()
    )
    assert saved["status"]["disruptionsAllowed"] == allowed


def test_a_quota_follows_its_pods(running):
    full = running(node("n", cpu=16), quota({"requests.cpu": "5"}), deployment("old", 3))
    refused = full.after([deployment("new", 4)])
    assert refused.spread("new") == {"n": 2}
    (row,) = refused.result["rejected"]
    assert (row["object"], row["podCount"]) == ("Deployment/default/new", 2)
    assert row["reason"].startswith("exceeded quota: team, requested: requests.cpu=1, used: ")

    swapped = full.after([deployment("new", 4)], "--scale", "deploy/old=1")
    assert swapped.spread("new") == {"n": 4}
    assert not swapped.result["rejected"]


def test_a_full_quota_stalls_only_a_rollout_that_must_surge(running):
    full = running(node("n", cpu=16), quota({"pods": "4"}), deployment("web", 4))
    rolled = full.after([deployment("web", 4, V2)])
    assert rolled.images("web") == {"app:2": 4}
    assert not rolled.result["rejected"]
    stalled = full.after([deployment("web", 4, V2, strategy=rolling(1, 0))])
    assert stalled.images("web") == {"app:1": 4}
    assert stalled.column("rejected", "plugin") == ["ResourceQuota"]


def test_victims_of_preemption_come_back_through_their_controllers(running):
    before = running(group("a"), priority_class("high", 100), deployment("batch", 4))
    after = before.after([deployment("web", 2, pod_spec(priorityClassName="high"))])
    assert after.column("evictions", "cause") == ["Preempted"] * 2
    assert after.spread("web").keys() == before.spread("batch").keys()
    assert after.images("batch") == {"app:1": 4}
    assert after.sizes() == {"a": 2}


def test_preemption_spares_what_a_budget_protects(running):
    before = running(
        node("n"),
        priority_class("high", 100),
        deployment("plain", 2),
        deployment("guarded", 2),
        budget("guarded", maxUnavailable=0),
    )
    after = before.after([deployment("web", 2, pod_spec(priorityClassName="high"))])
    assert after.column("evictions", "workload") == ["Deployment/default/plain"] * 2
