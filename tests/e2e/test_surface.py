"""No public command, flag, output field or Python name may go; surface.txt has them all.

To add new ones: UPDATE_SURFACE=1 pytest tests/e2e/test_surface.py. It never removes a line.
tests/api/surface_test.cc does the same for C++.
"""

import dataclasses
import inspect
import os
import re
import types
from pathlib import Path

from program import require_package, run

require_package()
import plimsoll  # noqa: E402

PROMISED = Path(__file__).with_name("surface.txt")
# Newer releases of CLI11 indent a flag further, and a wrapped description further still.
FLAG_IN_HELP = re.compile(r"^ {2,20}(?:-\w, *)?(--[\w-]+)", re.MULTILINE)


def commands(*parent):
    listed = re.search(
        r"(?i)^Subcommands:\n(.*?)\n\n",
        run(*parent, "--help").stdout + "\n",
        re.MULTILINE | re.DOTALL,
    )
    if not listed:
        return [parent]
    return [
        each
        for name in re.findall(r"^  ([a-z-]+)", listed[1], re.MULTILINE)
        for each in commands(*parent, name)
    ]


def command_line():
    flags = {
        " ".join(each): set(FLAG_IN_HELP.findall(run(*each, "--help").stdout))
        for each in commands()
    }
    common = set.intersection(*flags.values())
    yield from (f"flag {flag}" for flag in common)
    for command, own in flags.items():
        yield f"command {command}"
        yield from (f"command {command} {flag}" for flag in own - common)


def fields(record):
    yield from (
        f"field {record.__qualname__}.{name}: {hint}"
        for name, hint in inspect.get_annotations(record).items()
    )
    for inner in vars(record).values():
        if inspect.isclass(inner):
            yield from fields(inner)


def own_parameters(value):
    """Without the keywords that stand for flags, which are listed as flags."""
    if value is plimsoll.Simulation:
        value = value.__init__
    if inspect.isfunction(value):
        value = types.FunctionType(value.__code__, {}, closure=value.__closure__)
    return inspect.signature(value).parameters


def python_names(name, value):
    yield f"python {name}"
    if inspect.isfunction(value) or dataclasses.is_dataclass(value) or value is plimsoll.Simulation:
        yield from (f"python {name}({each})" for each in own_parameters(value) if each != "self")
    if inspect.isclass(value):
        for member, inner in vars(value).items():
            if not member.startswith("_") and (
                inspect.isfunction(inner) or isinstance(inner, property)
            ):
                yield from python_names(f"{name}.{member}", inner)


def surface():
    yield from command_line()
    for name in plimsoll.__all__:
        yield from python_names(name, getattr(plimsoll, name))
    for name, value in vars(plimsoll.results).items():
        if name in ("Record", "Result", "Table"):
            yield from python_names(f"results.{name}", value)
        elif inspect.isclass(value) and issubclass(value, plimsoll.results.Record):
            yield from fields(value)


def test_what_was_promised_is_there_and_what_is_there_was_promised():
    present = set(surface())
    promised = set(PROMISED.read_text().splitlines())
    if os.environ.get("UPDATE_SURFACE"):
        promised |= present
        PROMISED.write_text("".join(f"{line}\n" for line in sorted(promised)))
    assert promised - present == set()
    assert present - promised == set()
