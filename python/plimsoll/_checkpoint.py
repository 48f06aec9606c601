"""The finished runs of a sweep, in a file.

It has a JSON object a line. The first gives the format and a digest of the sweep; each other one a
run, as a Sweep.Run message in base 64. A last line that was cut short is dropped.
"""

import base64
import hashlib
import json
import os
import pathlib

from plimsoll._cluster import Path
from plimsoll._native import InputError
from plimsoll._sweep import Job

_FORMAT = "plimsoll-sweep/1"


def _digest(job: Job) -> str:
    digest = hashlib.sha256(repr(job.identity()).encode())
    for path in map(pathlib.Path, job.files()):
        for file in sorted([path, *path.rglob("*")]):
            if file.is_file():
                digest.update(file.read_bytes())
    return digest.hexdigest()


class Checkpoint:
    def __init__(self, path: Path, job: Job) -> None:
        self._path = pathlib.Path(path)
        self._header = json.dumps({"format": _FORMAT, "sweep": _digest(job)}).encode() + b"\n"

    def read(self) -> dict[int, bytes]:
        """The runs so far. It leaves the file ready for more."""
        try:
            with self._path.open("a+b") as file:
                file.seek(0)
                content = file.read()
                if self._header.startswith(content):
                    file.write(self._header[len(content) :])
                    return {}
                if not content.startswith(self._header):
                    raise InputError(
                        f"{self._path}: is not of this sweep; remove it, or name another file"
                    )
                whole = content[: content.rindex(b"\n") + 1]
                runs = self._parse(whole.splitlines()[1:])
                file.truncate(len(whole))
                return runs
        except OSError as error:
            raise InputError(f"{self._path}: {error.strerror}") from None

    def _parse(self, lines: list[bytes]) -> dict[int, bytes]:
        runs = {}
        for number, line in enumerate(lines, 2):
            try:
                row = json.loads(line)
                runs[int(row["index"])] = base64.b64decode(row["run"], validate=True)
            except (ValueError, KeyError, TypeError):
                raise InputError(f"{self._path}:{number}: is damaged; remove that line") from None
        return runs

    def add(self, index: int, run: bytes) -> None:
        with self._path.open("a") as file:
            print(
                json.dumps({"index": index, "run": base64.b64encode(run).decode()}),
                file=file,
                flush=True,
            )
            os.fsync(file.fileno())
