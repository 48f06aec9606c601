"""Node groups, their sizes and their prices, from what each platform leaves in a cluster."""

import pytest
from kube import ZONE, annotated, deployment, group, node, pod_spec, resource
from program import answer, error

from cluster import Cluster, write

EKS = "eks.amazonaws.com/nodegroup"
TYPE = "node.kubernetes.io/instance-type"


@pytest.fixture
def show(tmp_path):
    return lambda objects, *flags: answer("show", "-f", write(tmp_path, objects), *flags)


def sizes(result):
    return {
        row["nodeGroup"]: (row["minSize"], row["size"], row["maxSize"])
        for row in result["nodeGroups"]
    }


def warned(result, text):
    return any(text in each for each in result["warnings"])


def status(text):
    made = resource("v1", "ConfigMap", "cluster-autoscaler-status", data={"status": text})
    made["metadata"]["namespace"] = "kube-system"
    return made


PLATFORMS = [
    ({EKS: "web"}, {"eks.amazonaws.com/capacityType": "SPOT"}, "web", "eks-web-1a2b"),
    ({"alpha.eksctl.io/nodegroup-name": "web"}, {"node-lifecycle": "spot"}, "web", "web"),
    (
        {"cloud.google.com/gke-nodepool": "web", ZONE: "z-a"},
        {"cloud.google.com/gke-spot": "true"},
        "web/z-a",
        "https://example.com/zones/z-a/instanceGroups/gke-shop-web-1a2b-grp",
    ),
    (
        {"kubernetes.azure.com/agentpool": "web"},
        {"kubernetes.azure.com/scalesetpriority": "spot"},
        "web",
        "aks-web-1234-vmss",
    ),
    (
        {"kops.k8s.io/instancegroup": "web"},
        {"node-role.kubernetes.io/spot-worker": "true"},
        "web",
        "web.shop.example.com",
    ),
]


@pytest.mark.parametrize(("labels", "spot", "name", "provider_name"), PLATFORMS)
def test_each_platforms_groups_sizes_and_spot(show, labels, spot, name, provider_name):
    reported = status(
        f"nodeGroups:\n- name: {provider_name}\n  health: {{minSize: 1, maxSize: 9}}\n"
    )
    on_demand = show([node("n", labels=labels), reported])
    assert sizes(on_demand) == {name: (1, 1, 9)}
    assert show([node("n", labels=labels | spot)])["cost"]["hourly"] < on_demand["cost"]["hourly"]


def test_the_older_status_format_and_nodes_on_their_way(show):
    text = """Cluster-autoscaler status at 2023-11-24 04:28:19 +0000 UTC:
Cluster-wide:
  Health:      Healthy (ready=1 unready=0 registered=1)
NodeGroups:
  Name:        eks-web-1a2b
  Health:      Healthy (ready=1 registered=1 cloudProviderTarget=3 (minSize=1, maxSize=10))
  ScaleUp:     InProgress (ready=1 cloudProviderTarget=3)
"""
    objects = [node("n", labels={EKS: "web"}), status(text)]
    assert sizes(show(objects)) == {"web": (1, 3, 10)}
    assert sizes(show(objects, "--nodes=0:4:web")) == {"web": (0, 3, 4)}


def test_eksctl_sizes_and_their_defaults(show):
    config = resource(
        "eksctl.io/v1alpha5",
        "ClusterConfig",
        "shop",
        managedNodeGroups=[{"name": "web", "minSize": 1, "maxSize": 6}],
        nodeGroups=[{"name": "batch", "desiredCapacity": 3}],
    )
    assert sizes(show([node("n", labels={EKS: "web"}), config])) == {
        "web": (1, 1, 6),
        "batch": (3, 0, 3),
    }


def test_an_empty_cluster_api_group_grows_by_its_annotations(running):
    machines = annotated(
        resource("cluster.x-k8s.io/v1beta1", "MachineDeployment", "workers"),
        {
            "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size": "0",
            "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size": "2",
            "capacity.cluster-autoscaler.kubernetes.io/cpu": "4",
            "capacity.cluster-autoscaler.kubernetes.io/memory": "16G",
        },
    )
    cluster = running(machines, deployment("web", 9))
    assert (cluster.sizes(), len(cluster.result["pending"])) == ({"workers": 2}, 1)


def test_nodes_that_are_not_the_autoscalers_are_held_fixed(tmp_path):
    path = write(tmp_path, [node("n", labels={"karpenter.sh/nodepool": "default"})])
    plan = answer("plan", "-f", path)
    assert (plan["nodeGroups"], plan["removedNodes"]) == ([], [])
    assert warned(plan, "not predicted")


def test_members_that_disagree_are_named_with_the_template(show):
    result = show([node("small", 4, {EKS: "web"}), node("large", 8, {EKS: "web"})])
    assert warned(result, "The members of web differ in size")
    assert warned(result, "here it is small")


CATALOGS = {
    "plain": b"name,vcpu,memory_mib,on_demand_usd,max_pods\nm1.large,2,8192,0.125,29\n",
    "german": b"Preise\r\n\r\nName;vCPU;Memory_MiB;On_Demand_USD;Max_Pods\r\n"
    b"m1.large;2;8192;0,125;29\r\n;;;;\r\n",
    "utf-16": "name\tvcpu\tmemory_mib\ton_demand_usd\nM1.LARGE\t2\t8192\t$0.125".encode("utf-16"),
}


@pytest.mark.parametrize("form", CATALOGS)
def test_a_catalog_prices_nodes_however_it_was_saved(show, tmp_path, form):
    (tmp_path / "prices.csv").write_bytes(CATALOGS[form])
    nodes = [node(name, labels={TYPE: "m1.large"}) for name in "ab"]
    result = show(nodes, "--catalog", tmp_path / "prices.csv", "--discount", "20")
    assert result["cost"]["hourly"] == pytest.approx(0.2)


def test_a_bad_price_is_named_by_line_and_column(tmp_path):
    (tmp_path / "prices.csv").write_bytes(CATALOGS["plain"].replace(b"0.125", b"cheap"))
    message = error(
        "show", "-f", write(tmp_path, [group("g")]), "--catalog", tmp_path / "prices.csv"
    )
    assert "prices.csv:2" in message
    assert "on_demand_usd" in message


def test_an_instance_type_alone_boots_with_the_providers_reservations(tmp_path):
    (tmp_path / "prices.csv").write_bytes(CATALOGS["plain"])
    typed = resource(
        "plimsoll/v1", "NodeGroup", "g", spec={"maxSize": 3, "instanceType": "m1.large"}
    )
    cluster = write(tmp_path, [typed, deployment("web", 1, pod_spec("1"))])
    saved = tmp_path / "saved.json"
    plan = answer("plan", "-f", cluster, "--catalog", tmp_path / "prices.csv", "--save", saved)
    assert plan["cost"]["hourlyAfter"] == 0.125
    (booted,) = Cluster(tmp_path, saved).objects("Node").values()
    offered = booted["status"]["allocatable"]
    assert (offered["cpu"], offered["memory"], offered["pods"]) == ("1930m", "6903Mi", "29")
