"""plimsoll.yaml and --config."""

import json

import pytest
import yaml
from kube import deployment, group, node
from program import answer, error, run


@pytest.fixture
def folder(tmp_path):
    """Has cluster.yaml, with two groups, and other.yaml. Calling it writes plimsoll.yaml."""
    objects = [group("a"), group("b"), deployment("web", 1)]
    (tmp_path / "cluster.yaml").write_text(yaml.safe_dump_all(objects))
    (tmp_path / "other.yaml").write_text(yaml.safe_dump(node("other")))

    def configure(text):
        (tmp_path / "plimsoll.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path

    return configure


def maxima(show):
    return {row["nodeGroup"]: row["maxSize"] for row in show["nodeGroups"]}


def note(result):
    (sentence,) = [each for each in result["assumed"] if "plimsoll.yaml" in each]
    return sentence


PLAIN = "filename: cluster.yaml\nnodes: [0:3:a, 0:4:b]\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        json.dumps({"files": ["cluster.yaml"], "--nodes": ["0:3:a", "0:4:b"]}),
        "---\nflags: [-f, cluster.yaml, --nodes=0:3:a, --nodes 0:4:b]",
    ],
)
def test_it_gives_inputs_and_flags_and_is_named(folder, text):
    show = answer("show", cwd=folder(text))
    assert maxima(show) == {"a": 3, "b": 4}
    assert note(show) == "plimsoll.yaml gives --filename and --nodes."


def test_paths_start_from_its_own_folder(folder):
    assert maxima(answer("show", "--config", folder(PLAIN) / "plimsoll.yaml")) == {"a": 3, "b": 4}


def test_the_command_line_overrides_it(folder):
    assert maxima(answer("show", "--nodes=0:7:a", cwd=folder(PLAIN))) == {"a": 7, "b": 4}
    show = answer("show", "-f", "other.yaml", cwd=folder("files: cluster.yaml\noutput: yaml"))
    assert ([row["node"] for row in show["nodes"]], show["nodeGroups"]) == (["other"], [])
    assert "overrides its --filename and --output" in note(show)


def test_a_scenario_overrides_it_too(folder):
    here = folder(PLAIN)
    spec = {"duration": "1m", "flags": ["--nodes=0:5:a"]}
    (here / "s.json").write_text(
        json.dumps({"apiVersion": "plimsoll/v1", "kind": "Scenario", "spec": spec})
    )
    assert maxima(answer("simulate", "s.json", cwd=here)) == {"a": 5, "b": 4}


def test_values_are_read_as_they_were_typed(folder):
    here = folder("files: cluster.yaml\nnamespace: 1.10\nscale-down-enabled: no\ntimings: yes")
    assert answer("show", cwd=here)["workloads"][0]["workload"] == "Deployment/1.10/web"
    assert "Read in" in run("show", cwd=here).stderr


def test_a_flag_goes_to_the_commands_that_have_it(folder):
    here = folder(
        "files: cluster.yaml\nscale: deploy/web=2\nup-to: 5\nfail-on: [pending, stranded]\n"
        "plan: {scale: deploy/web=999}\n"
    )
    assert json.loads(run("show", "-o", "json", cwd=here).stdout)["workloads"][0]["replicas"] == 2
    assert answer("capacity", "deploy/web", "--fail-on=full", cwd=here)["fitAfterScaleUp"] == 5
    assert [run(each, cwd=here).returncode for each in ("plan", "verify")] == [1, 0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\nexpandr: price", 'plimsoll.yaml:2: unknown flag "expandr"; did you mean expander?'),
        ("discount: 1,5", "plimsoll.yaml:1: --discount"),
        ("plna: {seed: 1}", "did you mean plan?"),
        ("show: {headroom: 1}", "headroom"),
        ("fail-on: pendign", "pendign"),
        ("catalog:", "needs a value"),
        ("--seed=1", "must be a map"),
        ("save: out.json", "only on the command line"),
        ("out: steps", "only on the command line"),
    ],
)
def test_a_mistake_in_it_is_named(folder, text, words):
    assert words in error("show", "-f", "cluster.yaml", cwd=folder(text))


def test_no_output_overwrites_it(folder):
    here = folder(PLAIN)
    (here / "second.yaml").write_text(PLAIN)
    for target in ("plimsoll.yaml", "second.yaml", "cluster.yaml"):
        assert "overwrite" in error("plan", "--config=second.yaml", "--save", target, cwd=here)
    assert (here / "plimsoll.yaml").read_text() == PLAIN


def test_it_is_no_stray_in_a_folder_of_manifests(folder):
    warnings = answer("show", cwd=folder("files: ."))["warnings"]
    assert [each for each in warnings if "skipped" in each] == []


def test_a_file_of_objects_may_have_that_name(folder):
    here = folder(yaml.safe_dump(group("own")))
    assert maxima(answer("show", "-f", "plimsoll.yaml", cwd=here)) == {"own": 10}
