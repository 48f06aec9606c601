"""ResourceClaims in every command. The recorded cases cover the scheduler's own rules."""

import json

import pytest
from event_log import EventLog
from kube import daemon_set, deployment, group, job, node, pod_spec, quota, resource
from program import answer, error, run

from cluster import write
from devices import (
    DRIVER,
    asking,
    claim,
    device_class,
    device_slice,
    from_template,
    gpu,
    gpu_node,
    option,
    sharing,
    template,
)

TWO_NODES = [*gpu_node("a"), *gpu_node("b"), device_class(), template()]
ATTRIBUTES = f"device.attributes['{DRIVER}']"


def growing(size=0, **spec):
    made = group("g", size, cpu=16, **spec)
    made["spec"]["template"]["resourceSlices"] = [
        {"driver": DRIVER, "devices": [{**gpu(0), "name": "gpu", "count": 2}]}
    ]
    return made


def says(sentences, words):
    return any(words in each for each in sentences)


@pytest.fixture
def ask(tmp_path):
    return lambda command, objects, *flags: answer(
        *command.split(), "-f", write(tmp_path, objects), *flags
    )


@pytest.fixture
def settled(tmp_path, ask):
    def save(objects, *flags, name="saved.json"):
        ask("plan", objects, "--save", tmp_path / name, "--scale-down-enabled=false", *flags)
        return tmp_path / name

    return save


def of_kind(path, kind):
    return [each for each in json.loads(path.read_text())["items"] if each["kind"] == kind]


def test_applied_pods_get_no_more_devices_than_there_are(tmp_path, ask):
    manifest = write(tmp_path, [deployment("w", 5, from_template())])
    (pending,) = ask("plan", TWO_NODES, "--apply", manifest)["pending"]
    assert "2 cannot allocate all claims" in pending["message"]
    assert (
        "needs 1 device of class gpu for its claim gpu, but a has 2, of which 2 are in use"
        in pending["why"]
    )


@pytest.mark.parametrize("name", ["saved.json", "saved.yaml", "saved.plim"])
def test_a_saved_cluster_keeps_its_allocations_on_new_nodes_too(settled, name):
    saved = settled([growing(), *TWO_NODES, deployment("w", 7, from_template())], name=name)
    shown = answer("show", "-f", saved)
    (row,) = shown["devices"]
    assert (row["model"], row["count"], row["inUseCount"], row["freeCount"]) == ("Big", 8, 7, 1)
    assert not says(shown["assumed"], "first devices that fit")
    assert answer("plan", "-f", saved, "--scale", "deploy/w=8")["nodeCountAfter"] == 4
    assert answer("plan", "-f", saved, "--scale", "deploy/w=9")["nodeCountAfter"] == 5


def test_a_saved_claim_names_a_device_of_its_pods_node(settled):
    saved = settled([growing(), *TWO_NODES, deployment("w", 8, from_template())])
    hosts = {
        each["spec"]["pool"]["name"]: each["spec"]["nodeName"]
        for each in of_kind(saved, "ResourceSlice")
    }
    nodes = {each["metadata"]["name"]: each["spec"]["nodeName"] for each in of_kind(saved, "Pod")}
    held = set()
    for each in of_kind(saved, "ResourceClaim"):
        (result,) = each["status"]["allocation"]["devices"]["results"]
        assert hosts[result["pool"]] == nodes[each["status"]["reservedFor"][0]["name"]]
        held.add((result["pool"], result["device"]))
    assert len(held) == 8


def test_a_pods_claims_go_with_it(tmp_path, settled):
    saved = settled([*TWO_NODES, deployment("w", 4, from_template())])
    answer("plan", "-f", saved, "--scale", "deploy/w=1", "--save", tmp_path / "less.json")
    assert len(of_kind(tmp_path / "less.json", "ResourceClaim")) == 1


def test_an_empty_group_grows_only_if_its_devices_are_described(ask):
    rest = [device_class(), template(), deployment("w", 5, from_template())]
    assert ask("plan", [growing(), *rest])["nodeCountAfter"] == 3
    blind = ask("plan", [group("g", cpu=16), *rest])
    assert blind["nodeCountAfter"] == 0
    assert "has no devices" in blind["pending"][0]["why"]


def test_a_daemon_set_takes_its_device_on_each_new_node(ask):
    objects = [growing(), device_class(), template(), daemon_set("d", from_template())]
    result = ask("plan", [*objects, deployment("w", 3, from_template())])
    assert (result["nodeCountAfter"], result["pending"]) == (3, [])


@pytest.mark.parametrize(
    ("flags", "nodes"),
    [
        (["--autoscaler-version=1.31", "--enable-dynamic-resource-allocation"], 2),
        (["--autoscaler-version=1.34"], 2),
        (["--autoscaler-version=1.34", "--enable-dynamic-resource-allocation"], 3),
        (["--autoscaler-version=1.35", "--enable-dynamic-resource-allocation=false"], 3),
    ],
)
def test_only_an_autoscaler_that_simulates_claims_adds_nodes_for_them(ask, flags, nodes):
    objects = [group("g", cpu=16), *TWO_NODES, deployment("w", 5, from_template())]
    result = ask("plan", objects, "--scale-down-enabled=false", *flags)
    assert result["nodeCountAfter"] == nodes
    assert says(result["warnings"], "ignores ResourceClaims") == (nodes == 2)


def test_scale_down_goes_by_devices_and_needs_them_elsewhere(settled):
    nodes = [group("g", cpu=16), *gpu_node("a", 4), *gpu_node("b", 4), device_class(), template()]
    busy = settled([*nodes, deployment("w", 6, from_template())])
    verdicts = answer("explain", "nodes", "-f", busy)["nodes"]
    assert [(each["utilization"], each["reason"]) for each in verdicts] == [
        (0.75, "NotUnderutilized")
    ] * 2
    raised = answer("explain", "nodes", "-f", busy, "--scale-down-utilization-threshold=0.9")
    assert {each["reason"] for each in raised["nodes"]} == {"NoPlaceToMovePods"}
    fewer = answer("plan", "-f", busy, "--scale", "deploy/w=4")
    assert (fewer["nodeCountAfter"], fewer["pending"]) == (1, [])


def test_a_shared_claim_ties_its_pods_to_one_node_until_the_last_leaves(settled):
    saved = settled([*TWO_NODES, claim("one"), deployment("w", 3, sharing("one"))])
    (host,) = {each["spec"]["nodeName"] for each in of_kind(saved, "Pod")}
    assert answer("plan", "-f", saved, "--drain", host)["pending"] == []
    (*_, last) = answer("plan", "-f", saved, "--scale", "deploy/w=17")["pending"]
    assert "1 resourceclaim not available on the node" in last["message"]


def test_capacity_and_resilience_count_devices(settled):
    saved = settled([*TWO_NODES, deployment("w", 3, from_template())])
    assert run("capacity", "deploy/w", "-f", saved).stdout.startswith("1 more")
    assert run("resilience", "-f", saved, "--fail-above", "stranded=1").returncode == 0
    assert run("resilience", "-f", saved, "--fail-above", "stranded=0").returncode == 1


def test_a_job_that_ends_frees_its_device_for_the_next(tmp_path):
    objects = [
        *gpu_node("a", 1),
        device_class(),
        template(),
        deployment("first", 1, from_template()),
    ]
    second = write(tmp_path, [job("second", from_template())]).name
    events = [{"at": "1m", "apply": second}, {"at": "10m", "scale": "deploy/first=0"}]
    (bound,) = EventLog(tmp_path, objects, events=events).times("Scheduled", "second")
    assert 600 <= bound < 700


def test_free_devices_without_cpu_are_stranded(settled):
    objects = [
        *gpu_node("a", 4, cpu=8),
        device_class(),
        template(),
        deployment("w", 1, from_template(cpu="3")),
    ]
    (row,) = answer("show", "-f", settled(objects))["devices"]
    assert (row["inUseCount"], row["freeCount"], row["strandedCount"]) == (1, 3, 2)


@pytest.mark.parametrize(("version", "best"), [("1.34", "a"), ("1.35", "b")])
def test_from_1_35_the_first_choice_scores_higher(ask, version, best):
    choices = [{"name": "many", **option(4)}, {"name": "few", **option(1)}]
    wanted = template({"requests": [{"name": "gpu", "firstAvailable": choices}]})
    objects = [
        *gpu_node("a"),
        *gpu_node("b", 4),
        device_class(),
        wanted,
        resource("v1", "Pod", "p", spec=from_template()),
    ]
    assert (
        ask("explain pods", objects, "--kubernetes-version", version)["pods"][0]["bestNode"] == best
    )


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("1.34", "duplicate device name gpu-0"),
        ("1.35", "1 invalid resource pools were encountered"),
    ],
)
def test_from_1_35_an_invalid_pool_is_passed_over(ask, version, message):
    objects = [
        node("a"),
        device_slice("a", [gpu(0), gpu(0)]),
        device_class(),
        template(),
        resource("v1", "Pod", "p", spec=from_template()),
    ]
    assert (
        message
        in ask("explain pods", objects, "--kubernetes-version", version)["pods"][0]["message"]
    )


@pytest.mark.parametrize(
    ("selector", "why"),
    [
        (f"{ATTRIBUTES}.productName.reverse() == 'giB'", "reverse"),
        ("(" * 300 + "true" + ")" * 300, "nests more than 250 deep"),
        ("true" + " " * 11_000, "longer than 10,240 bytes"),
        ("device.driver ==", "ends too soon"),
    ],
    ids=["function", "depth", "length", "syntax"],
)
def test_a_selector_that_cannot_be_evaluated_is_named_and_never_guessed(ask, selector, why):
    objects = [
        growing(),
        *TWO_NODES,
        template(asking(1, selector)),
        deployment("w", 1, from_template()),
    ]
    result = ask("plan", objects, "--scale-down-enabled=false")
    assert (len(result["pending"]), result["nodeCountAfter"]) == (1, 2)
    assert any(why in each and selector[:20].strip() in each for each in result["warnings"])


def test_a_selector_cannot_grow_a_value_without_end(ask):
    selector = "cel.bind(s, 'aaaaaaaa', " + "cel.bind(s, s + s, " * 60 + "s == ''" + ")" * 61
    objects = [*TWO_NODES, template(asking(1, selector)), deployment("w", 1, from_template())]
    assert "cost limit exceeded" in ask("plan", objects)["pending"][0]["message"]


def test_a_search_that_explodes_is_stopped_and_its_claim_named(ask):
    impossible = {"name": "last", "exactly": option(1, f"{ATTRIBUTES}.index < 0")}
    devices = {"requests": [{"name": "many", "exactly": option(16)}, impossible]}
    objects = [
        *gpu_node("a", 64),
        device_class(),
        claim("huge", devices),
        deployment("w", 1, sharing("huge")),
    ]
    result = ask("plan", objects)
    assert "1 timed out trying to allocate devices" in result["pending"][0]["message"]
    assert says(result["warnings"], "ResourceClaim/default/huge was stopped after 200,000 steps")


def test_a_pod_without_its_template_causes_no_scale_up(ask):
    result = ask("plan", [growing(), device_class(), deployment("w", 1, from_template("lost"))])
    assert result["nodeCountAfter"] == 0
    assert 'no ResourceClaimTemplate "default/lost"' in result["pending"][0]["why"]


def test_claims_applied_to_a_dump_without_devices_get_a_warning(tmp_path, ask):
    manifest = write(tmp_path, [template(), deployment("w", 1, from_template())])
    result = ask("plan", [node("a")], "--apply", manifest)
    assert len(result["pending"]) == 1
    assert says(result["warnings"], "The input has no DeviceClasses")


def test_a_class_serves_an_extended_resource_through_scale_up(ask):
    asks = pod_spec(container={"resources": {"limits": {"example.com/gpu": 1}}})
    objects = [
        growing(),
        device_class(extendedResourceName="example.com/gpu"),
        deployment("w", 5, asks),
    ]
    result = ask("plan", objects, "--scale-down-enabled=false")
    assert (result["nodeCountAfter"], result["pending"]) == (3, [])


def test_the_api_server_refuses_a_changed_template_and_admin_access(tmp_path, ask):
    manifests = [template(asking(2)), claim("admin", asking(adminAccess=True))]
    objects = [*TWO_NODES, resource("v1", "Namespace", "default")]
    result = ask("plan", objects, "--apply", write(tmp_path, manifests))
    assert says([json.dumps(each) for each in result["rejected"]], "field is immutable")
    assert says([json.dumps(each) for each in result["rejected"]], "admin-access")
    assert ask("plan", objects, "--apply", write(tmp_path, [template()]))["rejected"] == []


def test_a_no_execute_taint_on_a_device_in_use_gets_a_warning(tmp_path, settled):
    saved = settled(
        [*gpu_node("a", 1), device_class(), template(), deployment("w", 1, from_template())]
    )
    tainted = device_slice("a", [gpu(0, taints=[{"key": "xid", "effect": "NoExecute"}])])
    result = answer("show", "-f", saved, "-f", write(tmp_path, [tainted]))
    assert says(result["warnings"], "the pods on these stay: a/gpu-0")


def test_a_quota_on_devices_gets_a_warning(ask):
    limit = quota({"gpu.deviceclass.resource.k8s.io/devices": 1})
    assert says(ask("plan", [*TWO_NODES, limit])["warnings"], "ResourceQuota/default/team")


@pytest.mark.parametrize(
    ("made", "words"),
    [
        (
            device_slice("a", [gpu(0, attributes={"index": {}})]),
            "spec.devices[0].attributes.index: must have exactly one",
        ),
        (device_slice("a", [gpu(i) for i in range(129)]), "at most 128"),
        (
            claim("c", asking(allocationMode="Some")),
            "spec.devices.requests[0].exactly.allocationMode",
        ),
    ],
)
def test_a_bad_object_is_refused_with_its_field(tmp_path, made, words):
    assert words in error("show", "-f", write(tmp_path, [made]))


def test_a_drivers_configuration_is_never_saved(settled):
    secret = [{"opaque": {"driver": DRIVER, "parameters": {"password": "hunter2"}}}]
    objects = [*TWO_NODES, device_class(config=secret), claim("c", {**asking(), "config": secret})]
    assert "hunter2" not in settled(objects).read_text()


def test_a_running_pod_without_its_claim_still_holds_a_device(ask):
    amounts = {"example.com/gpu": 1}
    asks = pod_spec(container={"resources": {"limits": amounts, "requests": amounts}})
    running = resource("v1", "Pod", "p", spec={**asks, "nodeName": "a"})
    objects = [*gpu_node("a"), device_class(extendedResourceName="example.com/gpu"), running]
    assert len(ask("plan", [*objects, deployment("w", 2, asks)])["pending"]) == 1


def test_a_claim_in_use_can_be_neither_changed_nor_deleted(tmp_path, settled):
    saved = settled([*TWO_NODES, claim("one"), deployment("w", 1, sharing("one"))])
    changed = answer("plan", "-f", saved, "--apply", write(tmp_path, [claim("one", asking(2))]))
    assert "field is immutable" in json.dumps(changed["rejected"])
    assert answer("plan", "-f", saved, "--apply", write(tmp_path, [claim("one")]))["rejected"] == []
    assert "finalizer" in error("plan", "-f", saved, "--delete", "resourceclaim/one")


def test_an_applied_slice_reaches_the_template_of_new_nodes(tmp_path, ask):
    larger = write(tmp_path, [device_slice(host, [gpu(i) for i in range(4)]) for host in "ab"])
    objects = [group("g", cpu=16), *TWO_NODES, deployment("w", 0, from_template())]
    assert ask("plan", objects, "--apply", larger, "--scale", "deploy/w=16")["nodeCountAfter"] == 4


def test_a_deleted_slice_takes_its_devices_from_its_node(ask):
    objects = [*TWO_NODES, deployment("w", 0, from_template())]
    result = ask("plan", objects, "--delete", "resourceslice/a-gpus", "--scale", "deploy/w=4")
    assert [each["node"] for each in result["placements"]] == ["b", "b"]
    assert len(result["pending"]) == 2


def test_a_claim_of_a_finished_pod_holds_nothing(tmp_path, settled):
    saved = settled([*gpu_node("a", 1), device_class(), template(), job("j", from_template())])
    (finished,) = of_kind(saved, "Pod")
    finished["status"] = {"phase": "Succeeded"}
    (row,) = answer("show", "-f", saved, "-f", write(tmp_path, [finished]))["devices"]
    assert row["freeCount"] == 1
