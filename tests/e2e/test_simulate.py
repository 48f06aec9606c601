"""`simulate` and `sweep`, on cases that can be worked out by hand."""

import csv
import gzip
import io
import itertools
import json
import os
import signal
import subprocess
import time

import pytest
from kube import ZONE, budget, cron_job, deployment, group, hpa, pod_spec, priority_class, rolling
from program import PROGRAM, answer, error, run

from cluster import write

QUICK = {"terminationGracePeriodSeconds": 0}
AT_HALF = [
    {
        "type": "Resource",
        "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 50}},
    }
]
WEB_LOAD = [{"workload": "deploy/web", "csv": "load.csv", "cpuMillisPerUnit": 1000}]


@pytest.fixture
def scenario(tmp_path):
    def make(*objects, **spec):
        spec = {
            "files": [write(tmp_path, list(objects)).name],
            "duration": "2h",
            "nodeStartup": "2m",
            "sampleEvery": "10s",
            **spec,
        }
        path = tmp_path / "scenario.json"
        path.write_text(json.dumps({"apiVersion": "plimsoll/v1", "kind": "Scenario", "spec": spec}))
        return path

    return make


def changes_of(result, field):
    """The samples at which a field takes a new value, as (seconds, value)."""
    runs = itertools.groupby(result["series"], lambda sample: sample[field])
    return [(next(samples)["seconds"], value) for value, samples in runs]


def events_of(path, *flags):
    answer("simulate", path, "--events", path.with_name("events.jsonl"), *flags)
    return [json.loads(line) for line in path.with_name("events.jsonl").read_text().splitlines()]


def eight_pods(scenario):
    events = [{"at": "10m", "scale": "deploy/web=8"}, {"at": "70m", "scale": "deploy/web=0"}]
    return scenario(
        group("general", hourlyPrice=0.5),
        deployment("web", 0, pod_spec("1500m", **QUICK)),
        events=events,
    )


def test_four_nodes_come_for_eight_pods_and_go_ten_minutes_after_them(scenario):
    result = answer("simulate", eight_pods(scenario))
    summary = result["summary"]
    assert (summary["peakNodeCount"], summary["podsStarted"], summary["evictionCount"]) == (4, 8, 0)
    assert 120 < summary["pendingSecondsP50"] <= summary["pendingSecondsP99"] <= 135
    (_, _), (asked, four), (gone, none) = changes_of(result, "nodeCount")
    assert (four, none) == (4, 0)
    assert 80 * 60 < gone <= 81 * 60
    assert summary["nodeHours"] == pytest.approx(4 * (gone - asked) / 3600, abs=0.02)
    assert summary["totalCost"] == pytest.approx(summary["nodeHours"] * 0.5)


def test_cost_is_the_integral_of_the_prices():
    result = answer("simulate", "sims/expanders/scenario.yaml")
    steps = itertools.pairwise(result["series"])
    integral = sum(
        one["hourlyCost"] * (other["seconds"] - one["seconds"]) / 3600 for one, other in steps
    )
    assert result["summary"]["totalCost"] == pytest.approx(integral, rel=0.01)


@pytest.mark.parametrize(
    "change",
    [
        "scale=deploy/web=17",
        "scale=deploy/web=0",
        "requests=deploy/web=cpu:3",
        "reclaim=pool=general",
        "delete=deploy/web",
    ],
)
def test_one_change_ends_where_a_plan_ends(scenario, running, change):
    cluster = running(group("general", minSize=1), deployment("web", 6, pod_spec("2")))
    name, _, argument = change.partition("=")
    planned = answer("plan", "-f", cluster.path, f"--{change}")
    ended = answer(
        "simulate", scenario(files=[cluster.path.name], events=[{"at": "5m", name: argument}])
    )["summary"]
    assert (ended["nodeCount"], ended["pendingCount"]) == (
        planned["nodeCountAfter"],
        len(planned["pending"]),
    )


def test_an_hpa_follows_its_formula_policies_and_window(scenario, tmp_path):
    (tmp_path / "load.csv").write_text("time,value\n0,1\n600,1.08\n1200,10\n2400,2\n")
    path = scenario(
        group("general", 1, cpu=64),
        deployment("web", 2),
        hpa("web", 1, 30, metrics=AT_HALF),
        load=WEB_LOAD,
    )
    rescales = [
        (each["seconds"], each["count"]) for each in events_of(path) if each["type"] == "Rescale"
    ]
    # 8% is within its tolerance. It may double at a time, and waits to come down.
    assert [count for _, count in rescales] == [4, 8, 16, 20, 4]
    assert rescales[0][0] == 1200
    assert 2400 + 285 <= rescales[-1][0] <= 2400 + 315


def test_a_cron_job_runs_on_its_schedule_for_its_run_time(scenario):
    path = scenario(
        group("general", 1, minSize=1),
        cron_job("export", schedule="30 * * * *"),
        runTimes=[{"workload": "cronjob/export", "for": "12m"}],
    )
    assert changes_of(answer("simulate", path), "runningCount") == [
        (0, 0),
        (1800, 1),
        (2520, 0),
        (5400, 1),
        (6120, 0),
    ]


def test_a_rollout_takes_a_pod_startup_for_each_step(scenario):
    web = deployment("web", 3, pod_spec(**QUICK), strategy=rolling(1, 0))
    path = scenario(
        group("general", 1, minSize=1),
        web,
        podStartup="1m",
        events=[{"at": "10m", "restart": "deploy/web"}],
    )
    assert changes_of(answer("simulate", path), "runningCount")[-2:] == [(600, 4), (780, 3)]


def test_a_sold_out_group_is_backed_off_after_the_time_out():
    summary = answer("simulate", "sims/spot-sold-out/scenario.yaml")["summary"]
    assert 15 * 60 + 90 < summary["pendingSecondsMax"] < 15 * 60 + 130
    assert summary["pendingCount"] == 0


def test_a_failed_zones_pods_move_after_their_toleration(scenario):
    groups = [group(zone, 1, labels={ZONE: zone}, minSize=1) for zone in "ab"]
    path = scenario(
        *groups,
        deployment("web", 2, pod_spec("3")),
        events=[{"at": "10m", "fail": f"{ZONE}=a", "for": "30m"}],
    )
    evicted = [each["seconds"] for each in events_of(path) if each["type"] == "Evicted"]
    assert evicted == [600 + 50 + 300]


def test_an_outage_of_an_empty_zone_still_keeps_nodes_from_booting(scenario):
    events = [{"at": "5m", "fail": f"{ZONE}=a"}, {"at": "10m", "scale": "deploy/web=1"}]
    result = answer(
        "simulate", scenario(group("general", zones=["a"]), deployment("web", 0), events=events)
    )
    assert result["summary"]["pendingCount"] == 1
    assert "no node matches" in " ".join(result["warnings"])
    assert "zoen" in error(
        "simulate", scenario(group("a"), events=[{"at": "5m", "fail": "zoen=a"}])
    )


def test_a_period_of_zero_is_refused_or_means_once(scenario):
    path = scenario(group("general", 2), deployment("web", 1))
    assert "at least 1s" in error("simulate", path, "--horizontal-pod-autoscaler-sync-period=0s")
    once = answer(
        "simulate",
        path,
        "-f",
        "sims/restless-descheduler/policy.yaml",
        "--descheduling-interval=0s",
    )
    assert once["summary"]["durationSeconds"] == 7200


def test_a_load_in_spans_keeps_its_times(scenario, tmp_path):
    (tmp_path / "load.csv").write_text("t,v\n30m,1\n40m,2")
    result = answer("simulate", scenario(group("general", 1), deployment("web", 2), load=WEB_LOAD))
    assert changes_of(result, "loadCpuMillis") == [(0, 1000), (2400, 2000)]


def test_a_budget_paces_a_drain(scenario, running):
    cluster = running(
        group("general", 1),
        deployment("web", 3, pod_spec(**QUICK)),
        budget("web", maxUnavailable=1),
    )
    path = scenario(
        files=[cluster.path.name], podStartup="1m", events=[{"at": "10m", "drain": "pool=general"}]
    )
    first, second, third = (
        each["seconds"] for each in events_of(path) if each["type"] == "Evicted"
    )
    assert (first, third - second) == (600, 60)


def test_interruptions_follow_the_seed(scenario):
    path = scenario(
        group("spot", 5),
        deployment("web", 5, pod_spec("3")),
        duration="730h",
        sampleEvery="1h",
        interruptions=[{"nodeGroup": "spot", "perNodeMonth": 20}],
    )
    one, again, other = (answer("simulate", path, f"--seed={seed}") for seed in (1, 1, 2))
    assert one == again != other
    assert 70 < one["nodeGroups"][0]["interruptionCount"] < 130


def test_memory_does_not_grow_with_simulated_time(scenario):
    def peak_kib(duration):
        path = scenario(
            group("general", 1, cpu=64, minSize=1),
            cron_job("tick", schedule="* * * * *"),
            duration=duration,
            sampleEvery="24h",
            runTimes=[{"workload": "cronjob/tick", "for": "20s"}],
        )
        process = subprocess.Popen(
            [PROGRAM, "simulate", path],
            stdout=subprocess.DEVNULL,
            env={**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"},
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak_kib("480h") < peak_kib("24h") + 4096


SPELLINGS = [
    "2026-06-13T00:00:00Z,1\n2026-06-13T00:30:00Z,2.5\n2026-06-13T01:00:00Z,1",
    "\ufeffLoad of web\r\nTime;Value\r\n"
    "13.06.2026 00:00;1\r\n\r\n13.06.2026 00:30;2,5\r\n13.06.2026 01:00;1\r\n",
    "when\tcpu\n6/13/2026 12:00 AM\t1\n6/13/2026 12:30 AM\t2.5\n6/13/2026 1:00 AM\t1",
    "# unsorted\nt,v\n1781312400,1\n1781308800,1\n1781310600,2.5",
    "time,rate,remark\n0m,1,calm\n30m,2.5,busy\n1h,1,calm",
    "t,v\n0m,1\n15m,\n30m,2.5\n1h,1",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_load_reads_the_same_however_it_is_spelt(scenario, tmp_path, text):
    (tmp_path / "load.csv").write_text(text)
    result = answer("simulate", scenario(group("general", 1), deployment("web", 2), load=WEB_LOAD))
    assert changes_of(result, "loadCpuMillis") == [(0, 1000), (1800, 2500), (3600, 1000)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t,v\n0,1\nsoon,2", "load.csv:3"),
        ("t,v\n0,1\n60,many", "load.csv:3"),
        ("t,v\n46174,1\n46174.25,2", "spreadsheet"),
        ("t,a,b\n0,1,2\n60,1,2\n120,1,2\n180,1,2\n240,1,2", "`column`"),
        ("t,v\n01/06/2026,1\n02/06/2026,2", "day"),
    ],
)
def test_a_load_that_cannot_be_read_is_refused_by_its_row(scenario, tmp_path, text, cause):
    (tmp_path / "load.csv").write_text(text)
    assert cause in error(
        "simulate", scenario(group("general", 1), deployment("web", 2), load=WEB_LOAD)
    )


def test_a_scenarios_faults_name_the_field(scenario):
    assert "did you mean nodeStartup" in error("simulate", scenario(group("a"), nodeStartUp="1m"))
    assert "spec.events[0].at" in error(
        "simulate", scenario(group("a"), events=[{"at": "soon", "stockOut": "a"}])
    )


def test_a_sweep_is_its_simulations_in_order(scenario):
    path = eight_pods(scenario)
    vary = [
        "--vary=nodeStartup=2m",
        "--vary=nodeStartup=5m",
        "--vary=scale-down-unneeded-time=1m",
        "--vary=scale-down-unneeded-time=10m",
        "--seeds=2",
    ]
    sweep = answer("sweep", path, *vary)
    assert sweep == answer("sweep", path, *vary, "--threads=1")
    assert [each["seed"] for each in sweep["runs"]] == [0, 1] * 4
    assert sweep["runs"][2]["summary"] == answer("simulate", path)["summary"]
    assert [each["unbeaten"] for each in sweep["combinations"]] == [True, False, False, False]


def test_a_sweep_without_a_scenario_compares_plans(running):
    cluster = running(group("general", hourlyPrice=1), deployment("web", 4))
    sweep = answer(
        "sweep", "-f", cluster.path, "--vary=scale=deploy/web=4", "--vary=scale=deploy/web=12"
    )
    assert [each["summary"]["nodeCount"] for each in sweep["runs"]] == [1, 3]


def test_a_formula_stays_text_in_csv(scenario):
    path = scenario(group("=SUM(A1)"), deployment("web", 1))
    answer("simulate", path, "--events", path.with_name("events.csv"))
    tables = [
        path.with_name("events.csv").read_text(),
        run("sweep", path, "--vary=stock-out==SUM(A1)", "-o", "csv").stdout,
    ]
    for table in tables:
        cells = {cell for row in csv.reader(io.StringIO(table)) for cell in row if "SUM" in cell}
        assert cells
        assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize("form", ["json", "yaml"])
def test_bytes_that_are_not_utf8_come_out_replaced(scenario, form):
    done = run("sweep", scenario(group("a")), b"--vary=cloud-provider=a\xffz", "-o", form)
    assert done.returncode == 0
    assert "a\ufffdz" in done.stdout


def test_an_interrupted_run_leaves_no_file(scenario, tmp_path):
    path = scenario(
        group("general", 1),
        cron_job("tick", schedule="@every 1s"),
        duration="80000h",
        sampleEvery="24h",
        runTimes=[{"workload": "cronjob/tick", "for": "1s"}],
    )
    before = set(tmp_path.iterdir())
    with subprocess.Popen(
        [PROGRAM, "simulate", path, "--events", tmp_path / "e.csv", "--report", tmp_path / "r.html"]
    ) as process:
        time.sleep(0.5)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == -signal.SIGTERM
    assert set(tmp_path.iterdir()) == before


def test_a_deleted_hpa_is_no_longer_at_its_maximum(scenario, tmp_path):
    (tmp_path / "load.csv").write_text("time,value\n0,100\n")
    path = scenario(
        group("general", 1, cpu=64),
        deployment("web", 2),
        hpa("web", 1, 2, metrics=AT_HALF),
        load=WEB_LOAD,
        duration="1h",
        events=[{"at": "10m", "delete": "hpa/web"}],
    )
    (web,) = answer("simulate", path)["workloads"]
    assert 0 < web["secondsAtMaximum"] <= 600


def test_a_placeholder_that_can_never_run_does_not_lower_the_demand(scenario):
    def elasticity(*more):
        path = scenario(group("general", 1), deployment("web", 3), *more, duration="1h")
        return answer("simulate", path)["summary"]["elasticity"]

    room = deployment("room", 1, pod_spec("100", image="pause:3", priorityClassName="low"))
    assert elasticity(priority_class("low", -1), room) == elasticity()


@pytest.mark.parametrize("name", ["trace", "load"])
def test_a_varied_file_without_a_name_is_refused(scenario, name):
    assert "needs a file" in error("sweep", scenario(group("general", 1)), f"--vary={name}=")


def test_a_suffix_in_capitals_chooses_the_format_too(scenario, tmp_path):
    log = tmp_path / "EVENTS.CSV.GZ"
    answer("simulate", scenario(group("general", 1), duration="1h"), "--events", log)
    assert gzip.decompress(log.read_bytes()).startswith(b"seconds,")
