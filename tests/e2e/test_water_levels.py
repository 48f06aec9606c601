"""An on-demand floor, with the rest on spot."""

import pytest
from kube import CAPACITY, annotated, deployment, group

LEVELS = {
    "webhook-demo.com/schedule-compensation": "true",
    "webhook-demo.com/low-water-level": "3",
    "webhook-demo.com/high-water-level": "8",
}


def pinned(cluster):
    """The pods that require their capacity type, and their nodes."""
    return {
        name: pod["spec"]["nodeName"]
        for name, pod in cluster.pods("web").items()
        if "requiredDuringSchedulingIgnoredDuringExecution"
        in pod["spec"]["affinity"]["nodeAffinity"]
    }


@pytest.fixture
def floor(running):
    groups = [group(kind, size=2, labels={CAPACITY: kind}) for kind in ("on-demand", "spot")]
    return running(*groups).after([annotated(deployment("web", 10), LEVELS)])


def test_exactly_the_low_level_is_pinned_to_on_demand_nodes(floor):
    assert len(floor.pods("web")) == 10
    assert [name.startswith("on-demand") for name in pinned(floor).values()] == [True] * 3


def test_the_floor_outlasts_a_scale_in(floor):
    after = floor.after("--scale", "deploy/web=4")
    assert len(after.pods("web")) == 4
    assert pinned(after) == pinned(floor)


def test_the_floor_is_not_disturbed_when_all_spot_nodes_go(floor):
    after = floor.after("--reclaim", f"{CAPACITY}=spot")
    assert len(after.result["evictions"]) == 7
    assert pinned(after) == pinned(floor)


@pytest.mark.parametrize("change", [f"--drain={CAPACITY}=on-demand", "--restart=deploy/web"])
def test_a_pinned_pod_is_replaced_by_a_pinned_one(floor, change):
    after = floor.after(change)
    assert len(pinned(after)) == 3
    assert not pinned(after).keys() & pinned(floor).keys()
