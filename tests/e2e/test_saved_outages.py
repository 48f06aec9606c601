"""A saved cluster keeps the outages of --fail and --stock-out."""

import pytest
from kube import ZONE, deployment, group, pod_spec
from program import answer

END = "--delete=configmap/kube-system/plimsoll-outages"


@pytest.mark.parametrize("outage", ["--stock-out=g", f"--fail={ZONE}=a"])
@pytest.mark.parametrize("suffix", ["json", "plim"])
def test_an_outage_lasts_until_it_is_deleted(tmp_path, running, outage, suffix):
    cluster = running(group("g", labels={ZONE: "a"}), deployment("web", 1, pod_spec("4")))
    saved = tmp_path / f"saved.{suffix}"
    during = answer(*cluster.words("plan", outage, "--scale=deploy/web=3"), "--save", saved)
    assert len(during["pending"]) >= 2

    again = answer("plan", "-f", saved)
    assert len(again["pending"]) == len(during["pending"])
    assert again["nodeCountAfter"] == during["nodeCountAfter"]
    assert any(outage.replace("=", " ", 1) in sentence for sentence in again["assumed"])
    assert answer("plan", "-f", saved, END)["pending"] == []


def test_a_node_that_failed_by_name_is_still_not_removed(running):
    cluster = running(group("g", 1))
    (name,) = cluster.objects("Node")
    failed = cluster.after("--fail", name)
    assert answer("plan", "-f", failed.path)["removedNodes"] == []
    assert answer("plan", "-f", failed.path, END)["removedNodes"] == [name]


def test_a_group_whose_only_zone_is_sold_out_does_not_grow(running):
    cluster = running(group("g", labels={ZONE: "a"}))
    after = cluster.after(f"--stock-out={ZONE}=a", [deployment("web", 1)])
    assert (after.result["nodeCountAfter"], len(after.result["pending"])) == (0, 1)
    assert after.result["settled"]
