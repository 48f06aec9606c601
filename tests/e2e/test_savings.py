"""`savings`, and what `optimize` shares with it: the comparison with today's cluster."""

import json
import os
import subprocess
from collections import Counter

import pytest
import yaml
from api_server import ApiServer
from kube import ZONE, budget, deployment, group, pod_spec, resource
from program import SHOP, answer, error, require, run

from cluster import Cluster, write

TYPE = "node.kubernetes.io/instance-type"
DUMP = SHOP / "cluster.json.gz"
FAMILIES = [
    ("m6i", "amd64", 4, 0.048),
    ("m6a", "amd64", 4, 0.0432),
    ("c6i", "amd64", 2, 0.0425),
    ("c6a", "amd64", 2, 0.03825),
    ("m7g", "arm64", 4, 0.0408),
]
SIZES = {"large": 2, "xlarge": 4, "2xlarge": 8, "4xlarge": 16}
PLATFORMS = {
    "eks": ("eks.amazonaws.com/nodegroup", "m6i.4xlarge", "c6a.large"),
    "gke": ("cloud.google.com/gke-nodepool", "n2-standard-16", "e2-standard-2"),
    "aks": ("kubernetes.azure.com/agentpool", "Standard_D16s_v5", "Standard_D2as_v5"),
}


def catalog_of(folder, rows):
    header = "name,vcpu,memory_mib,on_demand_usd,spot_usd,arch,gpus,gpu_model,category,generation"
    path = folder / "catalog.csv"
    path.write_text("\n".join([header, *(row + "," * (9 - row.count(",")) for row in rows)]))
    return path


@pytest.fixture(scope="module")
def aws(tmp_path_factory):
    rows = [
        f"{family}.{size},{cpu},{cpu * gib * 1024},{cpu * usd:.4f},{cpu * usd * 0.45:.4f},"
        f"{arch},0,,{family[0]},{family[1]}"
        for family, arch, gib, usd in FAMILIES
        for size, cpu in SIZES.items()
    ]
    gpu = "g5.xlarge,4,16384,1.006,,amd64,1,a10g,g,5"
    return catalog_of(tmp_path_factory.mktemp("aws"), [*rows, gpu])


@pytest.fixture(scope="module")
def shop_savings(aws, tmp_path_factory):
    folder = tmp_path_factory.mktemp("savings")
    outputs = ["--out", folder / "steps", "--save", folder / "after.json"]
    outputs += ["--report", folder / "report.html"]
    return folder, answer("savings", "-f", DUMP, "--catalog", aws, *outputs)


def pending_of(plan):
    return Counter(each["workload"] or each["pod"] for each in plan["pending"])


def test_the_steps_add_up_from_where_today_settles(shop_savings, aws):
    _, result = shop_savings
    today = answer("plan", "-f", DUMP, "--catalog", aws)
    assert result["hourlyBefore"] == pytest.approx(today["cost"]["hourlyAfter"])
    savings = [step["hourlySaving"] for step in result["steps"]]
    assert min(savings) > 0
    assert result["hourlyBefore"] - sum(savings) == pytest.approx(result["hourlyAfter"])
    assert result["hourlyAfter"] < 0.9 * result["hourlyBefore"]


def test_the_saved_cluster_costs_what_was_promised(shop_savings, aws):
    folder, result = shop_savings
    plan = answer("plan", "-f", folder / "after.json", "--catalog", aws)
    assert plan["cost"]["hourlyAfter"] == pytest.approx(result["hourlyAfter"], rel=0.03)
    assert not pending_of(plan) - pending_of(answer("plan", "-f", DUMP, "--catalog", aws))


def test_each_step_has_its_risk_its_files_and_its_bar(shop_savings):
    folder, result = shop_savings
    report = (folder / "report.html").read_text()
    for number, step in enumerate(result["steps"], start=1):
        assert f"It moves {step['movedPodCount']} pod" in step["risk"]
        assert step["files"]
        assert [(folder / "steps" / name).read_text() for name in step["files"]] == step["contents"]
        assert f'title="{number}. {step["action"][:10]}' in report
    (replacing,) = [step for step in result["steps"] if step["kind"] == "node-groups"]
    assert "No controller brings back default/debug-shell" in replacing["risk"]
    assert "the disruption budget of checkout/tax" in replacing["risk"]


def test_spot_and_karpenter_need_their_flags(running, aws):
    labels = {TYPE: "m6i.4xlarge", ZONE: "us-east-1a"}
    today = running(group("main", cpu=16, labels=labels), deployment("web", 18))

    def result(*flags):
        return answer("savings", "-f", today.path, "--catalog", aws, *flags)

    plain = result()
    assert all("spot" not in step["action"] for step in plain["steps"])
    assert all(step["kind"] != "karpenter" for step in plain["steps"])
    assert result("--allow-spot")["hourlyAfter"] < 0.6 * plain["hourlyAfter"]
    # New node groups can only be as today's, and Karpenter can do better.
    (step, *_) = result("--allow-karpenter", "--families=m6i.4xlarge")["steps"]
    assert step["kind"] == "karpenter"
    kinds = [each["kind"] for each in yaml.safe_load_all(step["contents"][0])]
    assert kinds == ["EC2NodeClass", "NodePool"]


def held_cluster(running, folder):
    """Three nodes, whose small pods would fit on one but may not be evicted."""
    web = deployment("web", 3, pod_spec("500m"))
    web["spec"]["template"]["metadata"]["annotations"] = {
        "cluster-autoscaler.kubernetes.io/safe-to-evict": "false"
    }
    objects = [web, deployment("api", 3, pod_spec("500m")), budget("api", minAvailable=3)]
    today = running(group("main", size=3, labels={TYPE: "only"}), *objects)
    return objects, ["-f", today.path, "--catalog", catalog_of(folder, ["only,4,65536,1"])]


def test_the_patches_apply_to_a_real_api_server(running, tmp_path):
    require("kube-apiserver", "etcd", "kubectl", "openssl")
    objects, words = held_cluster(running, tmp_path)
    # A headroom makes new groups dearer than lifting the blockers.
    result = answer("savings", *words, "--out", tmp_path / "steps", "--headroom=60%")
    assert (result["hourlyBefore"], result["hourlyAfter"]) == (3, 1)
    (tmp_path / "server").mkdir()
    with ApiServer(tmp_path / "server").running() as server:
        server.create(*objects)
        for script in sorted((tmp_path / "steps").glob("*/apply.sh")):
            own = {"KUBECONFIG": str(server.kubeconfig), "HOME": str(server.folder)}
            subprocess.run(["sh", script], env=os.environ | own, check=True)
        web = json.loads(server.kubectl("get", "deploy/web", "-o=json").stdout)
        assert "annotations" not in web["spec"]["template"]["metadata"]
        pdb = json.loads(server.kubectl("get", "pdb/api", "-o=json").stdout)
        assert (pdb["spec"].get("minAvailable"), pdb["spec"]["maxUnavailable"]) == (None, 1)


def test_patches_set_the_requests_of_the_saved_cluster(running, tmp_path):
    require("kube-apiserver", "etcd", "kubectl", "openssl")
    web = deployment("web", 6, pod_spec("2"))
    today = running(group("main", labels={TYPE: "only"}), web)
    metrics = []
    for name, pod in today.pods("web").items():
        used = [{"name": "app", "usage": {"cpu": "100m", "memory": "200Mi"}}]
        metrics.append(resource("metrics.k8s.io/v1beta1", "PodMetrics", name, containers=used))
        metrics[-1]["metadata"]["labels"] = pod["metadata"]["labels"]
    words = ["-f", today.path, "-f", write(tmp_path, metrics), "--save", tmp_path / "after.json"]
    words += ["--catalog", catalog_of(tmp_path, ["only,4,65536,1"]), "--out", tmp_path / "steps"]
    result = answer("savings", *words)
    assert (result["steps"][0]["kind"], result["hourlyAfter"]) == ("requests", 1)

    def resources(workload):
        return workload["spec"]["template"]["spec"]["containers"][0]["resources"]

    saved = Cluster(tmp_path, tmp_path / "after.json").objects("Deployment")["web"]
    (tmp_path / "server").mkdir()
    with ApiServer(tmp_path / "server").running() as server:
        server.create(web)
        own = {"KUBECONFIG": str(server.kubeconfig), "HOME": str(server.folder)}
        script = tmp_path / "steps/01-requests/apply.sh"
        subprocess.run(["sh", script], env=os.environ | own, check=True)
        patched = json.loads(server.kubectl("get", "deploy/web", "-o=json").stdout)
    assert resources(patched) == resources(saved) != resources(web)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_new_groups_come_in_the_platforms_terms_with_names_as_text(running, tmp_path, platform):
    key, large, small = PLATFORMS[platform]
    odd = "a'b $(touch ran) ${x}"
    taint = {"key": "team", "value": odd, "effect": "PreferNoSchedule"}
    main = group("main", cpu=16, labels={key: "main", TYPE: large, ZONE: "eastus-1"})
    main["spec"]["template"]["taints"] = [taint]
    today = running(main, deployment("web", 1))
    catalog = catalog_of(tmp_path, [f"{large},16,65536,0.8", f"{small},2,8192,0.1"])
    answer("savings", "-f", today.path, "--catalog", catalog, "--out", tmp_path / "steps")
    folder = tmp_path / "steps/01-node-groups"

    # Stand-ins for the platforms' tools print their arguments.
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in ("eksctl", "gcloud", "az"):
        (tools / name).write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
        (tools / name).chmod(0o755)
    names = dict.fromkeys(("CLUSTER", "LOCATION", "RESOURCE_GROUP"), "lab")
    environment = {**names, "PATH": f"{tools}:{os.environ['PATH']}"}
    words = subprocess.check_output(["sh", folder / "replace.sh"], env=environment, text=True)
    assert not (folder / "ran").exists()
    assert words.index("add" if platform == "aks" else "create") < words.index("delete")
    if platform == "eks":
        (made,) = yaml.safe_load((folder / "eksctl.yaml").read_text())["managedNodeGroups"]
        assert (made["instanceTypes"], made["taints"]) == ([small], [taint])
    else:
        assert f"={small}\n" in words
        assert f"--node-taints=team={odd}:PreferNoSchedule\n" in words
    terraform = (folder / "node-groups.tf.json").read_text()
    assert small in json.dumps(json.loads(terraform)["resource"])
    assert odd.replace("${", "$${") in terraform


def test_a_cluster_with_nothing_to_save_is_told_so(running, tmp_path):
    today = running(group("main", labels={TYPE: "only"}), deployment("web", 4))
    words = ["-f", today.path, "--catalog", catalog_of(tmp_path, ["only,4,65536,1"])]
    assert "No step that was tried" in run("savings", *words).stdout
    assert "--catalog" in error("savings", "-f", today.path)


def test_out_never_overwrites_an_input(running, tmp_path):
    _, words = held_cluster(running, tmp_path)
    result = answer("savings", *words, "--out", tmp_path / "steps")
    taken = tmp_path / "steps" / result["steps"][0]["files"][0]
    taken.write_text(words[3].read_text())
    assert "would overwrite" in error("savings", *words[:3], taken, "--out", tmp_path / "steps")


@pytest.mark.parametrize("command", ["optimize", "savings"])
def test_a_node_pool_is_advised_to_allow_smaller_types(aws, tmp_path, command):
    requirements = [
        {"key": "karpenter.k8s.aws/instance-cpu", "operator": "In", "values": ["16"]},
        {"key": "karpenter.sh/capacity-type", "operator": "In", "values": ["on-demand"]},
        {"key": ZONE, "operator": "In", "values": ["us-east-1a"]},
    ]
    reference = {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default"}
    spec = {"template": {"spec": {"requirements": requirements, "nodeClassRef": reference}}}
    images = {"amiSelectorTerms": [{"alias": "al2023@latest"}]}
    objects = [
        resource("karpenter.sh/v1", "NodePool", "main", spec=spec),
        resource("karpenter.k8s.aws/v1", "EC2NodeClass", "default", spec=images),
        deployment("web", 1),
    ]
    today = tmp_path / "today.json"
    answer("plan", "-f", write(tmp_path, objects), "--catalog", aws, "--save", today)
    result = answer(command, "-f", today, "--catalog", aws)
    (change,) = result["nodePoolChanges" if command == "optimize" else "steps"]
    assert change["hourlySaving"] == pytest.approx(14 * 0.03825)
    text = change["command"] if command == "optimize" else change["contents"][0]
    assert "nodepool/main" in text
    assert "instance-cpu" in change["action"]


@pytest.mark.parametrize(("system", "is_advised"), [("linux", True), ("windows", False)])
def test_windows_groups_are_not_replaced_by_linux_ones(running, tmp_path, system, is_advised):
    key, large, small = PLATFORMS["eks"]
    labels = {key: "main", TYPE: large, "kubernetes.io/os": system}
    today = running(group("main", cpu=16, labels=labels), deployment("web", 1))
    catalog = catalog_of(tmp_path, [f"{large},16,65536,0.8", f"{small},2,8192,0.1"])
    steps = answer("savings", "-f", today.path, "--catalog", catalog)["steps"]
    assert any(step["kind"] == "node-groups" for step in steps) == is_advised


def test_a_minimum_of_the_whole_cluster_is_lowered(running, tmp_path):
    today = running(group("main", 3, hourlyPrice=1), deployment("web", 1))
    catalog = catalog_of(tmp_path, ["dear,4,65536,9"])
    result = answer("savings", "-f", today.path, "--catalog", catalog, "--cores-total=12:100")
    assert (result["hourlyBefore"], result["hourlyAfter"]) == (3, 1)
