"""`effect` is what a plan's changes do to the bill, apart from the drift and from chance."""

import copy
import gzip
import json

import pytest
from kube import (
    budget,
    cron_job,
    deployment,
    group,
    keeps_apart,
    pod,
    pod_spec,
    quota,
    resource,
)
from program import SHOP, answer, run

from cluster import write

DUMP = ["-f", SHOP / "cluster.json.gz"]
SEEDS = (0, 1, 2, 11)


def effects(*words):
    return [answer("plan", *words, f"--seed={seed}")["effect"] for seed in SEEDS]


def priced(name, price, **spec):
    return group(name, hourlyPrice=price, **spec)


@pytest.fixture(scope="module")
def new_image():
    """The shop's web Deployment with another image, and a version label that nothing selects."""
    items = json.loads(gzip.decompress((SHOP / "cluster.json.gz").read_bytes()))["items"]
    (web,) = [
        each for each in items if (each["kind"], each["metadata"]["name"]) == ("Deployment", "web")
    ]
    web["metadata"] = {"name": "web", "namespace": "storefront"}
    del web["status"]
    web["spec"]["template"]["spec"]["containers"][0]["image"] = "web:next"
    web["spec"]["template"]["metadata"]["labels"]["version"] = "next"
    return web


@pytest.mark.parametrize("keeps_replicas", [True, False])
def test_a_new_image_costs_nothing_on_every_seed(tmp_path, new_image, keeps_replicas):
    manifest = copy.deepcopy(new_image)
    if not keeps_replicas:
        del manifest["spec"]["replicas"]
    words = [*DUMP, "--apply", write(tmp_path, [manifest])]
    for effect in effects(*words):
        assert (effect["hourlyCost"], effect["nodeCount"], effect["workloads"]) == (0, 0, [])
    assert run("plan", *words, "--fail-above=monthly-increase=0").returncode == 0


def test_chance_is_a_range_that_holds_every_seed_that_was_run():
    plans = [answer("plan", *DUMP, "--restart=all", f"--seed={seed}") for seed in SEEDS]
    moves = [plan["cost"]["hourlyAfter"] - plan["cost"]["hourlyWithoutChanges"] for plan in plans]
    assert len(set(moves)) > 1
    for plan, move in zip(plans, moves, strict=True):
        effect = plan["effect"]
        assert effect["hourlyCost"] == 0
        assert effect["hourlyCostLow"] - 1e-6 <= move <= effect["hourlyCostHigh"] + 1e-6


@pytest.mark.parametrize(
    "change",
    [
        "--scale=deploy/checkout/tax=0",
        "--scale=deploy/storefront/web=29",
        "--scale=namespace/checkout=0.5x",
        "--delete=deploy/checkout/tax",
    ],
)
def test_scaling_down_never_costs(change):
    assert all(
        each["hourlyCost"] <= 0 and each["nodeCount"] <= 0 for each in effects(*DUMP, change)
    )
    assert run("plan", *DUMP, change, "--fail-above=monthly-increase=0").returncode == 0


def test_neither_the_seed_nor_the_threads_move_the_effect():
    words = [*DUMP, "--requests=all=0.8x"]
    found = [*effects(*words), answer("plan", *words, "--threads=1")["effect"]]
    assert found[0]["hourlyCost"] < 0
    assert found[0] == found[-1]
    for effect in found:
        del effect["hourlyCostLow"], effect["hourlyCostHigh"]
    assert all(effect == found[0] for effect in found)


def test_the_first_sentence_is_the_effect_and_not_the_drift(tmp_path):
    saving = -answer("plan", *DUMP, "--requests=all=0.8x")["effect"]["hourlyCost"] * 730
    assert run("plan", *DUMP, "--requests=all=0.8x").stdout.startswith(
        f"The changes save ~${saving:,.0f} a month."
    )
    settings = write(tmp_path, [resource("v1", "ConfigMap", "settings", data={"a": "b"})])
    assert run("plan", *DUMP, "--apply", settings).stdout.startswith("The changes cost $0 a month.")


def test_more_replicas_cost_the_nodes_that_they_need(running):
    cluster = running(priced("g", 0.5), deployment("web", 4), deployment("api", 4))
    words = ["plan", "-f", cluster.path, "--scale=deploy/web=3x"]
    effect = answer(*words)["effect"]
    assert [effect[f"hourlyCost{end}"] for end in ("Low", "", "High")] == [1, 1, 1]
    assert effect["nodeCount"] == 2

    (web,) = effect["workloads"]
    rows = answer("cost", "-f", cluster.path, "--by=workload")["rows"]
    today = {row["name"]: row["hourlyCost"] for row in rows}[web["workload"]]
    assert web["hourlyCostBefore"] == pytest.approx(today)
    assert web["hourlyCostAfter"] == pytest.approx(3 * today)
    assert run(*words, "--fail-above=monthly-increase=729").returncode == 1
    assert run(*words, "--fail-above=monthly-increase=731").returncode == 0


@pytest.mark.parametrize(
    ("applied", "hourly"),
    [
        (deployment("web", 2, pod_spec(affinity=keeps_apart("web"))), 0.5),
        (deployment("web", 2, pod_spec(nodeSelector={"pool": "dear"})), 1.5),
        (pod("one-off", cpu="4", nodeSelector={"pool": "g"}), 0.5),
        (priced("g", 0.5, minSize=3, size=3), 1),
    ],
)
def test_a_constraint_a_lone_pod_or_a_pool_has_an_effect(running, tmp_path, applied, hourly):
    web = deployment("web", 2, pod_spec(nodeSelector={"pool": "g"}))
    cluster = running(priced("g", 0.5), priced("dear", 2), web)
    if applied["kind"] == "Deployment":
        applied["spec"]["strategy"] = {"type": "Recreate"}
    plan = answer("plan", "-f", cluster.path, "--apply", write(tmp_path, [applied]))
    assert plan["effect"]["hourlyCost"] == pytest.approx(hourly)


def test_a_budget_counts_only_if_it_changes(running, tmp_path):
    cluster = running(priced("g", 0.5), deployment("web", 2), budget("web", maxUnavailable=1))
    release = deployment("web", 2, pod_spec(image="app:2"))

    def basis(unavailable):
        manifests = write(tmp_path, [release, budget("web", maxUnavailable=unavailable)])
        return answer("plan", "-f", cluster.path, "--apply", manifests)["effect"]["basis"]

    assert (basis(1), basis(0)) == ("unchanged", "runs")


def test_a_cron_jobs_new_image_costs_nothing_though_the_plan_runs_it(running, tmp_path):
    cluster = running(priced("g", 0.5), cron_job("report"))
    release = write(tmp_path, [cron_job("report", pod_spec(image="app:2"))])
    plan = answer("plan", "-f", cluster.path, "--apply", release)
    assert (plan["nodeCountAfter"], plan["effect"]["hourlyCost"]) == (1, 0)


def test_smaller_requests_cost_if_they_let_a_pod_run(running):
    cluster = running(priced("g", 0.5), deployment("big", 1, pod_spec("8")))
    plan = answer("plan", "-f", cluster.path, "--requests=deploy/big=cpu:3")
    assert plan["effect"]["hourlyCost"] == 0.5


def test_a_large_cluster_gets_fewer_seeds(tmp_path):
    def seeds(replicas):
        objects = [group("g", cpu=64, maxSize=500), deployment("web", replicas)]
        plan = answer("plan", "-f", write(tmp_path, objects), "--scale=deploy/web=2x")
        return plan["effect"]["seedCount"]

    assert (seeds(10), seeds(4000)) == (8, 3)


@pytest.mark.parametrize(("replicas", "status"), [(7, 0), (10, 0), (11, 1)])
def test_only_more_refusals_fail_the_gate(tmp_path, replicas, status):
    path = write(tmp_path, [group("g"), deployment("web", 10), quota({"pods": 5})])
    done = run("plan", "-f", path, f"--scale=deploy/web={replicas}", "--fail-on=rejected")
    assert done.returncode == status
