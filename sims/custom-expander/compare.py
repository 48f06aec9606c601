"""Compares a new expander with the stock ones, and plots cost against waiting."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import plimsoll

SCENARIO = Path(__file__).resolve().parents[1] / "expanders" / "scenario.yaml"


def room_to_spare(options: plimsoll.Options) -> NDArray[np.float64]:
    """The least cost, with half of the last node free of charge: the next pods will use it."""
    return -options.hourly_price * (options.node_count - 0.5)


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
        vary={"expander": ["room-to-spare", "least-waste", "price", "most-pods", "random"]},
        seeds=10,
        plugins=plimsoll.Plugins(expanders={"room-to-spare": room_to_spare}),
    )
    print(sweep)
    plot(sweep, picture)


if __name__ == "__main__":
    main()
