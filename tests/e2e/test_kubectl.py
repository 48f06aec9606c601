"""--live and capture, when kubectl asks for a login or is refused. Here kubectl is a script."""

import json
import os
import subprocess

import pytest
from kube import node, pod, resource
from program import PROGRAM, answer, error, run

from cluster import write


@pytest.fixture
def kubectl(tmp_path, monkeypatch):
    """Each keyword is a resource, and what the shell does for it. Every other list is empty."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "none"))

    def make(**replies):
        cases = "".join(f"{name}*) {reply};;\n" for name, reply in replies.items())
        path = tmp_path / "kubectl"
        path.write_text(f'#!/bin/sh\ncase "$2" in\n{cases}*) {prints()};;\nesac\n')
        path.chmod(0o755)

    return make


def prints(*items):
    return f"echo '{json.dumps({'kind': 'List', 'items': items})}'"


def fails(*lines):
    return "".join(f'echo "{line}" >&2; ' for line in lines) + "exit 1"


def test_a_login_prompt_is_shown_while_kubectl_waits(kubectl, tmp_path):
    login = tmp_path / "login"
    os.mkfifo(login)
    kubectl(nodes=f"printf 'Enter the code ABC123: ' >&2; timeout 20 cat {login}")
    with subprocess.Popen(
        [PROGRAM, "show", "--live"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as program:
        seen = b""
        while b"ABC123" not in seen:
            letter = program.stderr.read(1)
            assert letter, seen
            seen += letter
        login.write_text(json.dumps(node("a")))
        assert program.stdout.read().startswith(b"1 node")


def test_a_failure_is_reported_with_its_cause(kubectl):
    kubectl(nodes=fails("Token has expired", "Unable to connect to the server"))
    done = run("show", "--live")
    assert done.returncode == 2
    assert "Token has expired; Unable to connect" in done.stderr


@pytest.mark.parametrize("suffix", ["plim", "json", "yaml"])
def test_a_capture_remembers_what_it_could_not_list(kubectl, tmp_path, suffix):
    kubectl(nodes=prints(node("a")), pods=fails("pods is forbidden"))
    first, second = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"

    def warns(*words):
        return any(
            "is not allowed to list Pods, so nodes" in each for each in answer(*words)["warnings"]
        )

    assert warns("capture", first)
    assert warns("plan", "-f", first, "--save", second)
    assert warns("explain", "nodes", "-f", second)
    assert warns("show", "-f", first, "-f", write(tmp_path, [pod("by-hand")]))
    dumped = pod("dumped")
    dumped["metadata"]["uid"] = "1"
    assert not warns("show", "-f", first, "-f", write(tmp_path, [dumped]))


def test_a_kind_that_the_cluster_does_not_serve_weakens_nothing(kubectl):
    unknown = fails("error: the server doesn't have a resource type")
    kubectl(verticalpodautoscalers=unknown, mutatingadmissionpolicies=unknown)
    assert answer("show", "--live")["warnings"] == []
    kubectl(pods=unknown)
    assert run("show", "--live").returncode == 2


@pytest.mark.parametrize("verb", ["Validating", "Mutating"])
def test_admission_policies_are_listed(kubectl, tmp_path, verb):
    policy = resource("admissionregistration.k8s.io/v1", f"{verb}AdmissionPolicy", "deny")
    kubectl(**{f"{verb.lower()}admissionpolicies": prints(policy)})
    warnings = answer("admit", "--live", "--apply", write(tmp_path, [pod("p")]))["warnings"]
    assert any(f"{verb}AdmissionPolicy deny" in each for each in warnings)


def test_capture_takes_its_context_and_not_its_files_from_plimsoll_yaml(kubectl, tmp_path):
    kubectl(nodes=f'[ "$6" = --context=staging ] && {prints(node("a"))}')
    (tmp_path / "plimsoll.yaml").write_text("files: cluster.plim\ncontext: staging\ndrain: a\n")
    assert answer("capture", "cluster.plim", cwd=tmp_path)["nodeCount"] == 1
    assert len(answer("verify", cwd=tmp_path)["disagreements"]) == 0
    assert "plimsoll.yaml" in error("capture", "plimsoll.yaml", cwd=tmp_path)


def test_a_capture_has_the_pods_usage(kubectl, tmp_path):
    containers = [{"name": "app", "usage": {"cpu": "1500000n"}}]
    metrics = resource("metrics.k8s.io/v1beta1", "PodMetrics", "p", containers=containers)
    kubectl(podmetrics=prints(metrics), pods=prints(pod("p")))
    answer("capture", tmp_path / "cluster.json")
    items = json.loads((tmp_path / "cluster.json").read_text())["items"]
    (usage,) = (each for each in items if each["kind"] == "WorkloadUsage")
    assert usage["cpu"] == {"containers": [{"name": "app", "mean": 0.0015, "high": 0.0015}]}


def test_a_metrics_server_that_is_down_is_only_a_warning(kubectl):
    kubectl(nodes=prints(node("a")), podmetrics=fails("the server is currently unable"))
    assert any("usage is left out" in each for each in answer("show", "--live")["warnings"])
