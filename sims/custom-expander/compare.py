"""Compares a new expander with the stock ones, and plots cost against waiting."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import plimsoll

SCENARIO = Path(__file__).resolve().parents[1] / "expanders" / "scenario.yaml"


def cheap_and_small(options: plimsoll.Options) -> NDArray[np.float64]:
    """The least cost for each pod, with a surcharge on large nodes, which are slow to empty."""
    cost_per_pod = options.hourly_price * options.node_count / options.pod_count
    pods_per_node = options.pod_count / options.node_count
    return -cost_per_pod * (1 + 0.05 * pods_per_node)


def plot(sweep: plimsoll.results.Sweep, path: Path) -> None:
    figure, axes = plt.subplots(layout="constrained")
    for each in sweep.combinations:
        cost, waiting = each.total_cost, each.pending_pod_seconds
        axes.errorbar(
            cost.mean,
            waiting.mean / 3600,
            xerr=cost.margin,
            yerr=waiting.margin / 3600,
            fmt="o",
            label=each.settings["expander"],
        )
    axes.set(xlabel="cost ($)", ylabel="waiting (pod-hours)", title="Expanders, with 95% intervals")
    axes.legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, nargs="?", default="expanders.png")
    picture = parser.parse_args().picture
    sweep = plimsoll.sweep(
        SCENARIO,
        vary={"expander": ["cheap-and-small", "least-waste", "price", "most-pods", "random"]},
        seeds=10,
        plugins=plimsoll.Plugins(expanders={"cheap-and-small": cheap_and_small}),
    )
    print(sweep)
    plot(sweep, picture)


if __name__ == "__main__":
    main()
