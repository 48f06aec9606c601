"""Numbers, dates and durations in loads, traces, catalogs and flags."""

import itertools
import json

import pytest
from kube import deployment, group
from program import answer, error

from cluster import write


@pytest.fixture
def scenario(tmp_path):
    """Each load is the text of a file, or that text and more fields."""

    def make(*loads, trace=None, duration="4h"):
        objects = [group("general", 1), deployment("w0", 0), deployment("w1", 0)]
        spec = {"files": [write(tmp_path, objects).name], "duration": duration, "load": []}
        spec["nodeStartup"] = "0s"
        for index, load in enumerate(loads):
            text, fields = (load, {}) if isinstance(load, str) else load
            (tmp_path / f"{index}.csv").write_text(text)
            entry = {"workload": f"deploy/w{index}", "csv": f"{index}.csv", "cpuMillisPerUnit": 1}
            spec["load"].append(entry | fields)
        if trace:
            (tmp_path / "trace.csv").write_text(trace)
            spec["trace"] = "trace.csv"
        path = tmp_path / "scenario.json"
        path.write_text(json.dumps({"apiVersion": "plimsoll/v1", "kind": "Scenario", "spec": spec}))
        return path

    return make


def steps(path, field="loadCpuMillis"):
    """The samples at which a field takes a new value, as (hours, value)."""
    runs = itertools.groupby(answer("simulate", path)["series"], lambda sample: sample[field])
    return [(next(samples)["seconds"] / 3600, value) for value, samples in runs]


@pytest.mark.parametrize(
    "text",
    [
        "t;v\n0;950\n1h;1.407",
        "t\tv\n0\t950\n1h\t1.407",
        't,v\n0,950\n1h,"1,407"',
        "t;v\n0;950\n3.600;1407",
        "t;v;note\n0;1.407;calm",
        "t;v\n0;0.5\n1h;0,5\n2h;1.407",
    ],
)
def test_a_number_that_could_be_read_two_ways_is_refused(scenario, text):
    assert "ambiguous" in error("simulate", scenario(text))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("t;v\n0;0,5\n3.600;1.407", 1407),
        ("t;v\n0;0.5\n3600;1.407", 1.407),
        ('t,v\n0,0.5\n"3,600","1,407"', 1407),
        ("t,v\n0,1\n3600,1.407", 1.407),
    ],
)
def test_the_rest_of_the_file_shows_the_decimal_mark(scenario, text, value):
    assert steps(scenario(text))[1] == (1, pytest.approx(value))


def test_traces_and_catalogs_refuse_such_numbers_too(scenario, tmp_path):
    for row in ("a;0;60;16.384", "a;0;3.600;512", "a;1.800;60;512"):
        trace = f"name;arrival;run_time;memory_mib\n{row}"
        assert "ambiguous" in error("simulate", scenario(trace=trace))
    (tmp_path / "types.csv").write_text("name;vcpu;memory_mib;on_demand_usd\nsmall;4;16.384;1")
    message = error(
        "show", "-f", write(tmp_path, [group("g")]), "--catalog", tmp_path / "types.csv"
    )
    assert "types.csv:2: memory_mib" in message


def test_a_date_may_have_a_column_of_its_own(scenario):
    text = "date,time,value\n2026-06-01,23:00,1\n2026-06-02,00:00,2"
    assert steps(scenario(text)) == [(0, 1), (1, 2)]


def test_dates_without_separators_are_not_taken_for_seconds(scenario):
    assert "without separators" in error("simulate", scenario("t,v\n20260601,1\n20260602,2"))


EARLY = "t,v\n2026-06-01 00:00,1\n2026-06-01 01:00,2"


@pytest.mark.parametrize(
    "late", ["t,v\n2026-06-01 02:00,0\n2026-06-01 03:00,10", "t,v\n1780279200,0\n1780282800,10"]
)
def test_dated_loads_keep_their_distance(scenario, late):
    assert steps(scenario(late, EARLY)) == [(0, 1), (1, 2), (3, 12)]


def test_a_dated_trace_keeps_its_distance_from_a_load(scenario):
    path = scenario(EARLY, trace="name,arrival,run_time,cpu\na,2026-06-01 02:00,1h,1")
    assert steps(path, "cpuMillisRequested")[1] == (pytest.approx(2, abs=0.01), 1000)


@pytest.mark.parametrize(
    "other",
    [
        "t,v\n2014-07-01 00:00,0\n2014-07-01 02:00,10",
        ("t,v\n2026-06-01 01:00,0\n2026-06-01 04:00,10", {"skip": "1h"}),
    ],
)
def test_a_load_that_is_moved_against_another_gets_a_note(scenario, other):
    path = scenario(EARLY, other)
    assert steps(path) == [(0, 1), (1, 2), (2, 12)]
    assert any(
        "not lined up by their dates" in each for each in answer("simulate", path)["assumed"]
    )


@pytest.mark.parametrize(
    "trace",
    [
        "name,cpu,creation_time,deletion_time\na,1,0,3600",
        "name,cpu,creation_time,scheduled_time,deletion_time\na,1,0,1800,5400",
        "name,cpu,start_time,end_time\na,1,12/06/2026 23:30,13/06/2026 00:30",
    ],
)
def test_a_traces_pod_runs_from_its_start_to_its_end(scenario, trace):
    path = scenario(trace=trace)
    assert steps(path, "cpuMillisRequested") == [(0, 1000), (1, 0)]
    assert answer("simulate", path)["warnings"] == []


def test_a_trace_says_what_it_cannot_use(scenario):
    assert "trace.csv:2: end" in error("simulate", scenario(trace="name,cpu,at,end\na,1,60,0"))
    assumed = answer("simulate", scenario(trace="name,cpu,mem_gb,at,end\na,1,8,0,"))["assumed"]
    assert any("not read: mem_gb" in each for each in assumed)
    assert any("run for ever: 1" in each for each in assumed)


def test_a_duration_may_be_in_days(scenario):
    path = scenario("t,v\n0,1\n1d,2", duration="1d12h")
    assert answer("simulate", path)["summary"]["durationSeconds"] == 36 * 3600
    assert steps(path) == [(0, 1), (24, 2)]
    for duration in ("3661d", "1e30d", "9999999h"):
        assert "limit of 3,660 days" in error("simulate", scenario(duration=duration))
    assert "write hours" in error("simulate", path, "--scale-down-unneeded-time=1d")


@pytest.mark.parametrize(
    "flags",
    ["--disk=-1", "--disk=0", "--min-cpu=-1", "--max-memory=-1Gi", "--min-cpu=8 --max-cpu=4"],
)
def test_a_size_that_cannot_be_is_refused(tmp_path, flags):
    (tmp_path / "types.csv").write_text("name,vcpu,memory_mib,on_demand_usd\nsmall,4,16384,1")
    words = ["-f", write(tmp_path, [deployment("web", 1)]), "--catalog", tmp_path / "types.csv"]
    assert flags.split("=")[0] in error("optimize", *words, *flags.split())
