"""--live and capture, against a real API server."""

import re
import shlex

import pytest
import yaml
from api_server import ApiServer
from kube import (
    HOSTNAME,
    annotated,
    budget,
    deployment,
    group,
    node,
    pod,
    pod_spec,
    resource,
    spreads,
)
from program import ROOT, answer, error, require, run

MANUAL = (ROOT / "docs" / "input.md").read_text()
SECRET = "s3cr3t"
RBAC = "rbac.authorization.k8s.io"


def grant(user, role):
    binding = resource(
        f"{RBAC}/v1",
        "ClusterRoleBinding",
        user,
        subjects=[{"kind": "User", "name": user}],
        roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": role["metadata"]["name"]},
    )
    return role, binding


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    require("etcd", "kube-apiserver", "kubectl")
    folder = tmp_path_factory.mktemp("api-server")
    with ApiServer(folder).running() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUBECONFIG", str(server.kubeconfig))
        patch.setenv("KUBECACHEDIR", str(folder / "cache"))
        sizes = "nodeGroups: [{name: eks-general-1a2b, health: {minSize: 1, maxSize: 7}}]"
        status = resource("v1", "ConfigMap", "cluster-autoscaler-status", data={"status": sizes})
        status["metadata"]["namespace"] = "kube-system"
        container = {"env": [{"name": "PASSWORD", "value": SECRET}], "args": [SECRET]}
        applied = {"kubectl.kubernetes.io/last-applied-configuration": SECRET}
        rules = [{"apiGroups": [""], "resources": ["nodes", "pods"], "verbs": ["list"]}]
        server.create(
            *(node(name, labels={"eks.amazonaws.com/nodegroup": "general"}) for name in "ab"),
            annotated(pod("alone", nodeName="a", container=container), applied),
            deployment("web", 0),
            budget("web", minAvailable=1),
            status,
            resource("v1", "Secret", "login", stringData={"password": SECRET}),
            resource("v1", "ConfigMap", "settings", data={"password": SECRET}),
            *grant("reader", yaml.safe_load(re.search(r"```yaml\n(.*?)```", MANUAL, re.S)[1])),
            *grant("newcomer", resource(f"{RBAC}/v1", "ClusterRole", "little", rules=rules)),
        )
        yield server


def test_a_kubeconfig_is_all_that_it_takes(server):
    explained = answer("explain", "nodes", "--live")
    assert {row["node"]: row["removable"] for row in explained["nodes"]} == {"a": False, "b": True}
    assert explained["assumed"]


def test_the_manuals_role_reads_all_that_matters_and_only_lists(server):
    show = answer("show", "--live", "--context", "reader")
    assert [(row["size"], row["maxSize"]) for row in show["nodeGroups"]] == [(2, 7)]
    assert [each for each in show["warnings"] if "may not" in each] == []

    asked = [event for event in server.requests_of("reader") if "objectRef" in event]
    assert {event["verb"] for event in asked} == {"list"}
    for target in (event["objectRef"] for event in asked):
        assert target["resource"] != "secrets"
        assert target["resource"] != "configmaps" or target["name"]


def test_a_kind_that_may_not_be_listed_is_a_warning(server):
    show = answer("show", "--live", "--context", "newcomer")
    assert [row["podCount"] for row in show["nodes"]] == [1, 0]
    assert any(
        "is not allowed to list PodDisruptionBudgets, so drains" in each
        for each in show["warnings"]
    )


def test_a_capture_gives_the_live_answer_and_holds_no_secret(server, tmp_path):
    path = tmp_path / "cluster.json"
    assert run("capture", path).returncode == 0
    assert SECRET not in path.read_text()
    assert "token-of" not in path.read_text()
    live, captured = answer("show", "--live"), answer("show", "-f", path)
    for table in ("nodeGroups", "nodes", "workloads"):
        assert captured[table] == live[table]


def test_the_manuals_commands_work(server, tmp_path):
    lines = re.findall(r"^plimsoll (.*)", MANUAL, re.M)
    assert len(lines) == 2
    for line in lines:
        words = line.replace("staging", "reader").replace("cluster.plim", str(tmp_path / "c.plim"))
        assert run(*shlex.split(words)).returncode == 0
    assert len(answer("show", "-f", tmp_path / "c.plim")["nodes"]) == 2


def test_the_manuals_line_makes_a_dump(server):
    line = re.search(r"^kubectl (get .*?)>", MANUAL, re.S | re.M)[1].replace("\\\n", "")
    dump = server.kubectl(*shlex.split(line))
    assert dump.returncode == 0, dump.stderr
    show = answer("show", "-f", "-", stdin=dump.stdout.encode())
    assert show["nodes"] == answer("show", "--live")["nodes"]


def test_the_api_server_takes_every_suggested_command(server, running):
    soft = {**spreads("spread", HOSTNAME)[0], "whenUnsatisfiable": "ScheduleAnyway"}
    spread = pod_spec("100m", topologySpreadConstraints=[soft, *spreads("spread", HOSTNAME)])
    system = deployment("system", 1, pod_spec("100m"))
    system["metadata"]["namespace"] = "kube-system"
    objects = [
        system,
        deployment("spread", 3, spread),
        deployment("cache", 1, pod_spec("100m", volumes=[{"name": "tmp"}])),
        deployment("guarded", 1, pod_spec("100m")),
        budget("guarded", minAvailable=1),
    ]
    cluster = running(group("g", 3), *objects)
    nodes = answer("explain", "nodes", "-f", cluster.path)["nodes"]
    fixes = {blocker["fix"] for row in nodes for blocker in row["blockers"]}
    commands = [shlex.split(fix)[1:] for fix in fixes if fix.startswith("kubectl")]
    assert {" ".join(words[2:4]) for words in commands} == {
        "create pdb",
        "patch deployment/spread",
        "patch deployment/cache",
        "patch pdb/guarded",
    }
    server.create(*objects)
    for words in commands:
        done = server.kubectl(*words, "--dry-run=server")
        assert done.returncode == 0, done.stderr


def test_an_unknown_context_gets_kubectls_own_words(server):
    done = run("show", "--live", "--context", "nowhere; echo")
    assert (done.returncode, done.stdout) == (2, "")
    assert "nowhere; echo" in done.stderr


def test_without_kubectl_it_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "kubectl" in error("show", "--live")
