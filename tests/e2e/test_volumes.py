"""What becomes of volumes when their claims come and go."""

import pytest
from kube import ZONE, claim_template, node, pod, pod_spec, resource, stateful_set, zonal_storage

from cluster import write

MOUNT = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]


def claim(**spec):
    spec = {**claim_template()["spec"], **spec}
    return resource("v1", "PersistentVolumeClaim", "data", spec=spec)


def volume(phase, claim_name):
    spec = {
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": "10Gi"},
        "storageClassName": "zonal",
        "claimRef": {"namespace": "default", "name": claim_name},
    }
    return resource("v1", "PersistentVolume", "disk", spec=spec, status={"phase": phase})


def local_storage():
    return {**zonal_storage(), "provisioner": "kubernetes.io/no-provisioner"}


def moved_to_b(cluster):
    other_zone = write(cluster.folder, [node("b", labels={ZONE: "b"})])
    return cluster.after("-f", other_zone, "--drain=a")


def test_an_ephemeral_volume_goes_with_its_pod(running):
    scratch = {
        "name": "scratch",
        "ephemeral": {"volumeClaimTemplate": {"spec": claim_template()["spec"]}},
    }
    in_a = running(
        node("a", labels={ZONE: "a"}),
        zonal_storage(),
        stateful_set("db", 1, pod_spec(volumes=[scratch])),
    )
    in_b = moved_to_b(in_a)
    assert in_b.spread("db") == {"b": 1}
    assert len(in_b.objects("PersistentVolume")) == 1
    assert in_b.after("--scale=sts/db=0").objects("PersistentVolumeClaim") == {}


def test_deleting_a_claim_frees_its_pod_from_the_zone(running):
    in_a = running(
        node("a", labels={ZONE: "a"}),
        zonal_storage(),
        stateful_set("db", 1, volumeClaimTemplates=[claim_template()]),
    )
    stuck = moved_to_b(in_a)
    assert stuck.spread("db") == {None: 1}
    assert stuck.after("--delete=pvc/data-db-0", "--delete=pod/db-0").spread("db") == {"b": 1}


@pytest.mark.parametrize(("phase", "pending"), [("Available", 0), ("Released", 1)])
def test_a_released_volume_is_not_for_a_new_claim_of_the_same_name(running, phase, pending):
    cluster = running(node("a"), local_storage(), volume(phase, "data"))
    after = cluster.after([claim(), pod("db", volumes=MOUNT)])
    assert len(after.result["pending"]) == pending


def test_a_deleted_claim_leaves_a_local_volume_released(running):
    cluster = running(node("a"), local_storage(), volume("Available", "data"))
    bound = cluster.after([claim(), pod("db", volumes=MOUNT)])
    after = bound.after("--delete=pod/db", "--delete=pvc/data")
    assert after.objects("PersistentVolume")["disk"]["status"]["phase"] == "Released"


def test_a_claim_does_not_take_the_volume_of_another(running):
    cluster = running(node("a"), local_storage(), volume("Bound", "other"))
    after = cluster.after([claim(volumeName="disk"), pod("db", volumes=MOUNT)])
    (why,) = after.column("pending", "why")
    assert "names the PersistentVolume disk, which belongs to another claim" in why
