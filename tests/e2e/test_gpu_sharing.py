"""sims/gpu-sharing, on traces small enough to follow by hand."""

import gzip
import json
import subprocess

import pytest
from program import PROGRAM


@pytest.fixture
def allocate(tmp_path):
    def run(nodes, pods, policy, recorded=True):
        (tmp_path / "openb_node_list_gpu_node.csv").write_text(
            "sn,cpu_milli,memory_mib,gpu,model\n"
            + "".join(f"n,64000,1024,{each}\n" for each in nodes)
        )
        (tmp_path / "openb_pod_list_default.csv").write_text(
            "cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec\n"
            + "".join(f"1000,1,{each}\n" for each in pods)
        )
        if recorded:
            draw = {
                "pod_list": "default",
                "seed": 42,
                "arrivals": list(range(len(pods))),
                "node_rank": list(range(len(nodes))),
            }
            (tmp_path / "draws.jsonl.gz").write_bytes(gzip.compress(json.dumps(draw).encode()))
        printed = subprocess.check_output(
            [PROGRAM.parent / "sims/gpu-sharing", tmp_path, f"--policy={policy}"]
        )
        return json.loads(printed)["allocatedMilliGpu"]

    return run


@pytest.mark.parametrize(
    "policy", ["Random", "DotProd", "GpuClustering", "GpuPacking", "BestFit", "FGD"]
)
def test_a_pod_needs_room_on_one_gpu_of_a_model_that_it_accepts(allocate, policy):
    assert (
        allocate(["2,T4"], ["1,600,", "1,600,", "1,600,", "1,100,A10|V100", "1,300,T4"], policy)
        == 1500
    )


def test_fgd_keeps_room_that_best_fit_wastes(allocate):
    pods = ["1,300,", "1,400,", "1,600,", "1,700,"]
    assert allocate(["2,T4"], pods, "BestFit") == 1300
    assert allocate(["2,T4"], pods, "FGD") == 2000


def test_without_recorded_draws_it_draws_until_demand_passes_capacity(allocate):
    assert allocate(["8,T4"] * 3, ["1,500,"], "BestFit", recorded=False) == 24_000
