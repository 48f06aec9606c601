"""What Karpenter is told: its objects, its own pod, and the hand-over from and to node groups."""

import pytest
from kube import annotated, deployment, group, node, pod, pod_spec, resource
from node_pools import (
    AWS_CATALOG,
    CAPACITY_TYPE,
    INSTANCE_TYPE,
    TYPES,
    claimed_node,
    node_pool,
    requirement,
)
from program import SHOP, answer, error

from cluster import Cluster, write


def said(result, text, table="warnings"):
    return any(text in each for each in result[table])


@pytest.mark.parametrize(
    ("pool", "fault"),
    [
        (node_pool(weight=0), "spec.weight: must be from 1 to 100"),
        (node_pool(replicas=2, weight=5), "spec.weight: must not be set together"),
        (node_pool(replicas=2, limits={"cpu": 4}), "spec.limits: may have only nodes"),
        (node_pool(limit={"cpu": 4}), "spec.limit: unknown field; did you mean limits?"),
        (node_pool("main", requirement("team")), "requirements[0].values: must not be empty"),
        (node_pool("main", requirement("n", "x", operator="Gt")), "must be one whole number"),
        (node_pool("main", requirement("n", "1", operator="Above")), "requirements[0].operator"),
        (node_pool("main", requirement("n", "a", minValues=2)), "minValues: is more than the 1"),
        (node_pool("main", requirement("karpenter.sh/x", "a")), "karpenter.sh/x is restricted"),
        (node_pool(labels={"kubernetes.io/hostname": "a"}), "spec.template.metadata.labels"),
        (node_pool(claim={"expireAfter": "30d"}), "spec.template.spec.expireAfter"),
        (node_pool(claim={"nodeClassRef": {"name": "a"}}), "must have a group, a kind and a name"),
        (node_pool(claim={"taints": [{"key": "a"}]}), "spec.template.spec.taints[0].effect"),
        (node_pool(disruption={"consolidationPolicy": "WhenUnderutilized"}), "consolidationPolicy"),
        (node_pool(disruption={"budgets": [{"nodes": "120%"}]}), "budgets[0].nodes"),
        (node_pool(disruption={"budgets": [{"schedule": "@daily"}]}), "must be set together"),
    ],
)
@pytest.mark.parametrize("flag", ["-f", "--apply"])
def test_a_pool_that_the_api_server_would_refuse_is_an_error(tmp_path, pool, fault, flag):
    path = write(tmp_path, [pool])
    message = error("show", "-f", write(tmp_path, TYPES), flag, path)
    assert path.name in message
    assert "NodePool/main" in message
    assert fault in message


@pytest.mark.parametrize(
    ("requirements", "cause"),
    [
        ([requirement("karpenter.k8s.aws/instance-cpu", "3")], "instance-cpu In [3]"),
        (
            [
                requirement(INSTANCE_TYPE, "small"),
                requirement("karpenter.k8s.aws/instance-cpu", "8"),
            ],
            "meets its other requirements",
        ),
        ([requirement(INSTANCE_TYPE, operator="Exists", minValues=5)], "3 values"),
    ],
)
def test_a_pool_that_matches_no_type_gets_a_warning_with_the_requirement(
    tmp_path, requirements, cause
):
    show = answer("show", "-f", write(tmp_path, [*TYPES, node_pool("main", *requirements)]))
    (warning,) = show["warnings"]
    assert warning.startswith("NodePool main launches no node")
    assert cause in warning


def hash_of(tmp_path, pool):
    cluster = Cluster(tmp_path, write(tmp_path, [*TYPES, pool, pod("a")])).after()
    (launched,) = cluster.objects("Node").values()
    assert "private" not in cluster.path.read_text()
    assert cluster.after().result["drifted"] == []  # The saved pool has the same hash.
    return launched["metadata"]["annotations"]["karpenter.sh/nodepool-hash"]


def test_the_hash_covers_what_is_not_kept_of_a_template(tmp_path):
    assert hash_of(tmp_path, node_pool()) == "6821555240594823858"
    noted = node_pool()
    noted["spec"]["template"]["metadata"] = {"annotations": {"example.com/note": "private"}}
    pools = [node_pool(), node_pool(claim={"taints": []}), noted]
    assert len({hash_of(tmp_path, each) for each in pools}) == 3


def karpenter(tag="1.14.1", **variables):
    env = [{"name": name, "value": value} for name, value in variables.items()]
    container = {"name": "controller", "env": env}
    pods = pod_spec("100m", f"karpenter/controller:{tag}", container, nodeSelector={"own": "true"})
    return [deployment("karpenter", 1, pods), node("own", cpu=1, labels={"own": "true"})]


def launched(tmp_path, objects, *flags):
    """The types of the nodes that are launched, once Karpenter's own pod runs."""
    cluster = Cluster(tmp_path, write(tmp_path, [*TYPES, *objects])).after(*flags)
    labels = [each["metadata"]["labels"] for each in cluster.objects("Node").values()]
    return sorted(each[INSTANCE_TYPE] for each in labels if INSTANCE_TYPE in each)


def test_settings_come_from_karpenters_own_pod_unless_a_flag_overrides_them(tmp_path):
    term = {"matchExpressions": [requirement(INSTANCE_TYPE, "large")]}
    preferred = [{"weight": 1, "preference": term}]
    affinity = {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": preferred}}
    app = [node_pool(), deployment("app", 1, pod_spec("2", affinity=affinity))]
    ignoring = karpenter(PREFERENCE_POLICY="Ignore")
    assert launched(tmp_path, [*app, *karpenter()]) == ["large"]
    assert launched(tmp_path, [*app, *ignoring]) == ["small"]
    assert launched(tmp_path, [*app, *ignoring], "--preference-policy=Respect") == ["large"]
    # The flag came in 1.4.
    assert launched(tmp_path, [*app, *karpenter("1.3.2", PREFERENCE_POLICY="Ignore")]) == ["large"]
    assert launched(tmp_path, [*app, *ignoring], "--karpenter-version=1.3") == ["large"]


def test_only_its_settings_are_kept_of_karpenters_environment(tmp_path):
    own = karpenter(TOKEN="hunter2", INTERRUPTION_QUEUE="hunter2", FEATURE_GATES="hunter2")
    saved = tmp_path / "saved.json"
    answer("capture", saved, "-f", write(tmp_path, own))
    assert "hunter2" not in saved.read_text()
    assert "--interruption-queue=set" in saved.read_text()


def test_nothing_is_launched_while_karpenters_pod_has_no_node(tmp_path):
    plan = answer(
        "plan", "-f", write(tmp_path, [*TYPES, node_pool(), *karpenter(), pod("a", cpu="2")])
    )
    assert plan["nodeCountAfter"] == 2
    running = Cluster(tmp_path, write(tmp_path, [*TYPES, node_pool(), *karpenter()])).after()
    down = running.after("--drain", "own", [pod("a", cpu="2")])
    assert down.result["nodeCountAfter"] == 1
    assert down.said("warnings", "Karpenter adds and removes no node")


def test_each_autoscaler_serves_its_own_pods_in_one_cluster(tmp_path):
    apps = [
        deployment("old", 2, pod_spec("3", nodeSelector={"pool": "general"})),
        deployment("new", 1, pod_spec("3", nodeSelector={"karpenter.sh/nodepool": "main"})),
        deployment("lost", 1, pod_spec("30")),
    ]
    path = write(tmp_path, [*TYPES, node_pool(), group("general")])
    change = ("-f", path, "--apply", write(tmp_path, apps))
    rows = answer("plan", *change)["nodeGroups"]
    assert {row["nodeGroup"]: (row["to"], row["autoscaler"]) for row in rows} == {
        "main": (1, "karpenter"),
        "general": (2, "cluster-autoscaler"),
    }
    (lost,) = answer("explain", "scale-up", *change)["remainUnschedulable"]
    assert [each.split(":")[0] for each in lost["reasons"]] == ["main", "general"]


def test_a_claim_on_its_way_becomes_a_node_and_no_other_is_launched(tmp_path):
    _, claim = claimed_node("a")
    claim["status"]["conditions"] = claim["status"]["conditions"][:1]
    objects = [*TYPES, node_pool(), claim, deployment("app", 1, pod_spec("3"))]
    cluster = Cluster(tmp_path, write(tmp_path, objects)).after()
    assert (cluster.sizes(), cluster.objects("NodeClaim")) == ({"main": 1}, {})
    assert cluster.after().sizes() == {"main": 1}


def test_nodes_without_their_claims_get_a_warning(tmp_path):
    alone, _ = claimed_node("a")
    assert said(
        answer("show", "-f", write(tmp_path, [*TYPES, node_pool(), alone])), "no NodeClaims"
    )


def test_objects_of_karpenter_before_its_first_release_are_left_out(tmp_path):
    old = resource("karpenter.sh/v1beta1", "NodePool", "main", spec={"weight": 0})
    assert said(answer("show", "-f", write(tmp_path, [old, node("a")])), "before 1.0")


@pytest.mark.parametrize(
    ("node_class", "wanted", "catalog", "expected"),
    [
        (
            ("eks.amazonaws.com", "NodeClass"),
            requirement("eks.amazonaws.com/instance-category", "m", "t"),
            AWS_CATALOG,
            "m6i.large",
        ),
        (
            ("karpenter.azure.com", "AKSNodeClass"),
            requirement("karpenter.azure.com/sku-family", "E"),
            "name,vcpu,memory_mib,on_demand_usd\nStandard_D2s_v5,2,8192,0.1\nStandard_E2s_v5,2,16384,0.2\n",
            "Standard_E2s_v5",
        ),
    ],
)
def test_other_providers_have_labels_of_their_own(tmp_path, node_class, wanted, catalog, expected):
    reference = {"group": node_class[0], "kind": node_class[1], "name": "default"}
    pool = node_pool("main", wanted, claim={"nodeClassRef": reference})
    (tmp_path / "types.csv").write_text(catalog)
    words = ["-f", write(tmp_path, [pool]), "--apply", write(tmp_path, [pod("a", cpu="10m")])]
    (claim,) = answer("explain", "scale-up", *words, "--catalog", tmp_path / "types.csv")[
        "nodeClaims"
    ]
    assert claim["launch"]["instanceType"] == expected


def test_derived_pools_keep_what_pods_rely_on(tmp_path):
    (tmp_path / "types.csv").write_text(AWS_CATALOG)
    catalog = ("--catalog", tmp_path / "types.csv")
    before = answer("plan", "-f", SHOP / "cluster.json.gz", *catalog)
    after = Cluster(tmp_path, SHOP / "cluster.json.gz").after("--autoscaler=karpenter", *catalog)
    assert {row["autoscaler"] for row in after.result["nodeGroups"]} == {"karpenter"}
    assert set(after.column("pending", "workload")) <= {
        row["workload"] for row in before["pending"]
    }
    assert after.result["drifted"] == []

    claims = {
        name: each["spec"]["template"]["spec"] for name, each in after.objects("NodePool").items()
    }
    assert claims.keys() == {row["nodeGroup"] for row in before["nodeGroups"]}
    assert requirement(CAPACITY_TYPE, "spot") in claims["spot"]["requirements"]
    assert requirement("kubernetes.io/arch", "arm64") in claims["graviton"]["requirements"]
    assert [taint["key"] for taint in claims["gpu"]["taints"]] == ["nvidia.com/gpu"]
    assert after.after(*catalog).result["drifted"] == []


def test_without_a_catalog_a_derived_pool_has_its_groups_type_and_price(tmp_path):
    objects = [group("general", hourlyPrice=0.25), deployment("web", 6)]
    plan = answer("plan", "-f", write(tmp_path, objects), "--autoscaler=karpenter")
    assert (plan["nodeCountAfter"], plan["cost"]["hourlyAfter"], plan["pending"]) == (2, 0.5, [])
    assert said(plan, "only the node groups' own instance types")


def test_the_cluster_autoscaler_can_take_over_karpenters_nodes(tmp_path):
    kept, claim = claimed_node("a")
    annotated(kept, {"karpenter.sh/do-not-disrupt": "true"})
    objects = [*TYPES, node_pool(), kept, claim, *claimed_node("b")]
    plan = answer("plan", "-f", write(tmp_path, objects), "--autoscaler=cluster-autoscaler")
    assert [(row["nodeGroup"], row["autoscaler"]) for row in plan["nodeGroups"]] == [
        ("main-medium", "cluster-autoscaler")
    ]
    assert plan["removedNodes"] == ["b"]


def test_karpenter_needs_something_to_take_over(tmp_path):
    message = error("plan", "-f", write(tmp_path, [node("a")]), "--autoscaler=karpenter")
    assert "neither a NodePool nor an autoscaled node group" in message


def test_a_resource_that_only_a_node_claim_names_counts(tmp_path):
    _, claim = claimed_node("a")
    claim["status"]["conditions"] = claim["status"]["conditions"][:1]
    claim["status"]["allocatable"] |= {f"example.com/r{index}": 1 for index in range(40)}
    path = write(tmp_path, [*TYPES, node_pool(), claim, pod("web")])
    assert answer("explain", "scale-up", "-f", path)["nodeClaims"] == []
