"""The autoscaler's waits, parallelism and back-off in `simulate`.

Each expected time follows from the real autoscaler's rules. It runs a loop every 10 seconds, and
removes a node in the first loop that is strictly later than the node's wait. With the default wait
of 10 minutes, a node that is unneeded from the start therefore goes at 610 seconds.
"""

import itertools
import json

import pytest
from event_log import EventLog
from kube import deployment, group, node, pod_spec


def pool(name, size):
    """A node group and its nodes, which are ready from the start."""
    nodes = [node(f"{name}-{index}", labels={"pool": name}) for index in range(size)]
    return [group(name, size), *nodes]


@pytest.mark.parametrize("minutes", [3, 25])
def test_a_node_goes_once_it_has_been_unneeded_for_the_unneeded_time(tmp_path, minutes):
    log = EventLog(
        tmp_path,
        [*pool("general", 1), deployment("web", 1, pod_spec("3", terminationGracePeriodSeconds=0))],
        flags=[f"--scale-down-unneeded-time={minutes}m"],
        events=[{"at": "95s", "scale": "deploy/web=0"}],
    )
    # The wait counts from the first loop that sees the node empty.
    assert log.times("Unneeded") == [100]
    assert log.times("ScaleDown") == [100 + minutes * 60 + 10]


@pytest.mark.parametrize("minutes", [4, 30])
def test_an_unready_node_waits_for_the_unready_time_instead(tmp_path, minutes):
    general, unready, ready = pool("general", 2)
    unready["status"]["conditions"] = [{"type": "Ready", "status": "False"}]
    # The node is a day old, because a young node that is not ready counts as still starting.
    unready["metadata"]["creationTimestamp"] = "2026-01-01T00:00:00Z"
    flags = [f"--scale-down-unready-time={minutes}m", "--now=2026-01-02T00:00:00Z"]
    log = EventLog(tmp_path, [general, unready, ready], flags=flags)
    assert log.times("ScaleDown", "general-0") == [minutes * 60 + 10]
    assert log.times("ScaleDown", "general-1") == [610]


def scale_up_beside_an_idle_node(tmp_path, *flags):
    """The group `busy` grows at 310 seconds, while the node of `idle` is waiting to be removed."""
    web = deployment("web", 0, pod_spec("3", nodeSelector={"pool": "busy"}))
    log = EventLog(
        tmp_path,
        [*pool("idle", 1), group("busy"), web],
        flags=flags,
        events=[{"at": "5m", "scale": "deploy/web=1"}],
    )
    # The loop at 300 seconds passes over the pod, because it is less than 2 seconds old.
    assert log.times("ScaleUp") == [310]
    return log


@pytest.mark.parametrize(("delay", "removed"), [(60, 610), (420, 310 + 420), (1200, 310 + 1200)])
def test_no_node_goes_during_the_delay_after_a_scale_up(tmp_path, delay, removed):
    log = scale_up_beside_an_idle_node(tmp_path, f"--scale-down-delay-after-add={delay}s")
    assert log.times("ScaleDown") == [removed]


def test_a_local_delay_does_not_hold_the_nodes_of_other_groups(tmp_path):
    log = scale_up_beside_an_idle_node(tmp_path, "--scale-down-delay-type-local")
    assert log.times("ScaleDown") == [610]


def test_no_node_goes_during_the_delay_after_a_deletion(tmp_path):
    flags = ["--scale-down-delay-after-delete=2m", "--max-scale-down-parallelism=1"]
    log = EventLog(tmp_path, pool("general", 3), flags=flags)
    assert log.times("ScaleDown") == [610, 730, 850]


@pytest.mark.parametrize(
    ("most", "removed"), [(5, [610] * 5 + [620] * 5 + [630] * 2), (12, [610] * 12)]
)
def test_only_so_many_empty_nodes_are_removed_at_a_time(tmp_path, most, removed):
    log = EventLog(tmp_path, pool("general", 12), flags=[f"--max-scale-down-parallelism={most}"])
    # A deletion takes the 5 seconds that follow the taint, so its place is free in the next loop.
    assert log.times("ScaleDown") == removed


def drain_three_nodes(tmp_path, running, *flags, **spec):
    """Three nodes have a pod each, and all three pods fit on a node that is in no group."""
    cluster = running(*pool("general", 3), deployment("web", 3, pod_spec("3")))
    objects = json.loads(cluster.path.read_text())["items"]
    flags = ["--scale-down-utilization-threshold=0.9", *flags]
    return EventLog(tmp_path, [*objects, node("spare", cpu=64)], flags=flags, **spec)


@pytest.mark.parametrize(
    ("flags", "started"),
    [
        (["--max-drain-parallelism=2"], [610, 610, 650]),
        (["--max-drain-parallelism=3"], [610, 610, 610]),
        (["--max-drain-parallelism=3", "--max-scale-down-parallelism=2"], [610, 610, 650]),
    ],
)
def test_only_so_many_nodes_are_drained_at_a_time(tmp_path, running, flags, started):
    log = drain_three_nodes(tmp_path, running, *flags)
    assert log.times("ScaleDown") == started
    # The pod is evicted 5 seconds after the taint, and uses its grace period of 30 seconds.
    assert log.times("Evicted") == [each + 5 for each in started]
    assert log.times("NodeRemoved") == [each + 35 for each in started]


def test_pods_that_shut_down_sooner_let_the_next_drain_start_sooner(tmp_path, running):
    log = drain_three_nodes(tmp_path, running, podShutdown="10s")
    assert log.times("ScaleDown") == [610, 630, 650]
    assert log.times("NodeRemoved") == [625, 645, 665]


def sell_out_spot(tmp_path, *other_groups, **spec):
    """A pod appears at 60 seconds, and the group that suits it best has no machines."""
    events = [{"at": "0s", "stockOut": "spot"}, {"at": "1m", "scale": "deploy/web=1"}]
    objects = [group("spot"), *other_groups, deployment("web", 0, pod_spec("3"))]
    return EventLog(tmp_path, objects, events=events, duration="2h", **spec)


@pytest.mark.parametrize(
    ("flags", "pauses"),
    [
        # The back-off doubles from 63 seconds, and stays below the default limit of 30 minutes.
        ([], [70, 130, 260, 510, 1010]),
        (["--max-node-group-backoff-duration=205s"], [70, 130, 210, 210, 210]),
        # The fourth failure is the first to come more than 5 minutes after the one before it.
        (["--node-group-backoff-reset-timeout=5m"], [70, 130, 260, 70, 130]),
    ],
)
def test_a_back_off_doubles_until_it_is_capped_or_forgotten(tmp_path, flags, pauses):
    flags = ["--max-node-provision-time=2m", "--initial-node-group-backoff-duration=63s", *flags]
    log = sell_out_spot(tmp_path, flags=flags)
    # A request fails in the first loop after its 2 minutes. The next one is made in the first loop
    # after the back-off, so each pause is the back-off rounded up to 10 seconds.
    asked = [70]
    for pause in pauses:
        asked.append(asked[-1] + 130 + pause)
    assert log.times("ScaleUp")[:6] == asked
    assert log.times("BackOff")[:6] == [each + 130 for each in asked]


@pytest.mark.parametrize(("notice", "backed_off"), [("45s", 70 + 50), ("205s", 70 + 210)])
def test_a_stock_out_notice_backs_off_only_the_sold_out_group(tmp_path, notice, backed_off):
    log = sell_out_spot(tmp_path, group("large", cpu=16), stockOutNotice=notice, nodeStartup="5m")
    assert log.times("ScaleUp", "spot") == [70]
    # The other group's node takes longer than the notice to boot, which is no failure.
    assert [(each["object"], each["seconds"]) for each in log.of("BackOff")] == [
        ("spot", backed_off)
    ]
    (asked,) = log.times("ScaleUp", "large")
    assert backed_off <= asked <= backed_off + 10
    assert log.times("Scheduled") == [asked + 300]


@pytest.mark.parametrize(("version", "unneeded"), [("1.33", 320), ("1.34", 310)])
def test_a_loop_that_scales_up_finds_unneeded_nodes_from_1_34(tmp_path, version, unneeded):
    web = deployment("web", 0, pod_spec("3", nodeSelector={"pool": "busy"}))
    old = deployment("old", 1, pod_spec("3", terminationGracePeriodSeconds=0))
    log = EventLog(
        tmp_path,
        [*pool("idle", 1), group("busy"), web, old],
        flags=[f"--autoscaler-version={version}"],
        events=[{"at": "305s", "scale": "deploy/web=1"}, {"at": "305s", "scale": "deploy/old=0"}],
    )
    assert (log.times("ScaleUp"), log.times("Unneeded")) == ([310], [unneeded])


@pytest.mark.parametrize(("version", "removed"), [("1.34", 10), ("1.35", 0)])
def test_an_unneeded_time_of_zero_takes_no_second_loop_from_1_35(tmp_path, version, removed):
    flags = [f"--autoscaler-version={version}", "--scale-down-unneeded-time=0s"]
    assert EventLog(tmp_path, pool("idle", 1), flags=flags).times("ScaleDown") == [removed]


@pytest.mark.parametrize(("version", "asked"), [("1.34", [310, 320]), ("1.35", [315, 315])])
def test_another_loop_follows_a_scale_up_at_once_from_1_35(tmp_path, version, asked):
    apps = [deployment(name, 0, pod_spec(nodeSelector={"pool": name})) for name in "ab"]
    log = EventLog(
        tmp_path,
        [group("a"), group("b"), *apps],
        flags=[f"--autoscaler-version={version}"],
        events=[{"at": "305s", "scale": f"deploy/{name}=1"} for name in "ab"],
    )
    assert log.times("ScaleUp") == asked


def test_nodes_that_a_loop_did_not_reach_are_not_taken_to_be_needed(tmp_path):
    # With this wait a loop stops after 70 unneeded nodes, and 10 go at a time.
    general, *nodes = pool("general", 200)
    general["spec"]["maxSize"] = 200
    log = EventLog(tmp_path, [general, *nodes], flags=["--scale-down-unneeded-time=1m"])
    times = sorted(set(log.times("ScaleDown")))
    assert len(log.times("ScaleDown")) == 200
    assert max(later - earlier for earlier, later in itertools.pairwise(times)) <= 70
