"""Runs the program that $PLIMSOLL names, or build/plimsoll, as a user would."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("PLIMSOLL", ROOT / "build" / "plimsoll")).resolve()
SHOP = ROOT / "tests" / "data" / "shop"

Word = str | Path
Json = Any


def run(*words: Word, stdin: bytes = b"") -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [PROGRAM, *words],
        input=stdin,
        capture_output=True,
        cwd=ROOT,
        timeout=120,
        check=False,
    )
    return subprocess.CompletedProcess(
        done.args, done.returncode, done.stdout.decode(), done.stderr.decode()
    )


def answer(*words: Word, stdin: bytes = b"") -> Json:
    """The JSON result of a command that must succeed."""
    done = run(*words, "-o", "json", stdin=stdin)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def error(*words: Word, stdin: bytes = b"") -> str:
    """The one message of a command that must refuse its input."""
    done = run(*words, stdin=stdin)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    (message,) = done.stderr.splitlines()
    return message


def require(*programs: str) -> None:
    """Skips the test where a program is missing; but not in CI, which installs them all."""
    if missing := [each for each in programs if shutil.which(each) is None]:
        stop = pytest.fail if os.environ.get("PLIMSOLL_NEVER_SKIP") else pytest.skip
        stop(f"needs {', '.join(missing)} on PATH; .ci/run shows where to get them")
