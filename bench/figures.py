#!/usr/bin/env python3
"""Times everyday commands on generated clusters, and prints the table of docs/performance.md."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import inputs
from objects import write
from stopwatch import measure

# The last word of each is a file that `generate` writes.
COMMANDS = [
    "explain scale-up --until-stable -f burst.json",
    "explain scale-up --until-stable -f constrained.json",
    "explain scale-up --until-stable -f large.json",
    "plan -f large.json",
    "explain nodes -f slack.json",
    "plan -f slack.json",
    "resilience -f slack.json",
    "deschedule -f tangled.json",
    "simulate week.json",
    "show -f shops.json",
    "show -f shops.yaml",
    "show -f shops.plim",
]


def generate(build: Path, folder: Path) -> None:
    for name in ("burst", "constrained", "large"):
        subprocess.run(
            [build / "plimsoll_bench", "write", name, folder / f"{name}.json"], check=True
        )
    write(inputs.slack(), folder / "slack.json")
    write(inputs.tangled(), folder / "tangled.json")
    inputs.write_week(folder / "week.json")
    inputs.write_shops(folder / "shops.json")
    inputs.write_shops(folder / "shops.yaml")
    subprocess.run(
        [build / "plimsoll", "show", "-f", folder / "shops.json", "--save", folder / "shops.plim"],
        capture_output=True,
        check=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of a release build")
    parser.add_argument("--runs", type=int, default=5, help="of which the quickest counts")
    parser.add_argument("--keep", type=Path, help="a folder for the inputs")
    arguments = parser.parse_args()

    print("| command | time and memory |\n| --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        generate(arguments.build, folder)
        for command in COMMANDS:
            *words, file = command.split()
            costs = [
                measure(arguments.build / "plimsoll", *words, folder / file)
                for _ in range(arguments.runs)
            ]
            print(f"| `{command}` | {min(costs)} |", flush=True)


if __name__ == "__main__":
    main()
