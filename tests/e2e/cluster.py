"""A cluster in a file, which `plan` turns into the next one."""

import itertools
import json
from collections import Counter
from pathlib import Path

from program import Json, Word, answer, error

_serial = itertools.count()


def write(folder: Path, objects: list[Json]) -> Path:
    path = folder / f"{next(_serial)}.json"
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
    return path


class Cluster:
    def __init__(self, folder: Path, path: Path, result: Json = None) -> None:
        self.folder = folder
        self.path = path
        self.result = result  # Of the plan that made it.

    def words(self, command: str, *changes: Word | list[Json]) -> list[Word]:
        """A list of objects among `changes` stands for --apply and a file of them."""
        words: list[Word] = [command, "-f", self.path, "--scale-down-enabled=false"]
        for each in changes:
            words += ["--apply", write(self.folder, each)] if isinstance(each, list) else [each]
        return words

    def after(self, *changes: Word | list[Json]) -> "Cluster":
        saved = self.folder / f"{next(_serial)}.json"
        return Cluster(self.folder, saved, answer(*self.words("plan", *changes), "--save", saved))

    def refusal_of(self, *changes: Word | list[Json]) -> str:
        return error(*self.words("plan", *changes))

    def objects(self, kind: str) -> dict[str, Json]:
        items = json.loads(self.path.read_text())["items"]
        return {each["metadata"]["name"]: each for each in items if each["kind"] == kind}

    def pods(self, app: str) -> dict[str, Json]:
        return {
            name: pod
            for name, pod in self.objects("Pod").items()
            if pod["metadata"].get("labels", {}).get("app") == app
        }

    def spread(self, app: str) -> Counter[str | None]:
        """How many of its pods each node has; the pending ones are under None."""
        return Counter(pod["spec"].get("nodeName") for pod in self.pods(app).values())

    def images(self, app: str) -> Counter[str]:
        """Of its pods that have a node."""
        specs = [pod["spec"] for pod in self.pods(app).values()]
        return Counter(spec["containers"][0]["image"] for spec in specs if "nodeName" in spec)

    def sizes(self) -> dict[str, int]:
        return {each["nodeGroup"]: each["to"] for each in self.result["nodeGroups"]}

    def column(self, table: str, field: str) -> list[Json]:
        return [row[field] for row in self.result[table]]

    def said(self, table: str, text: str) -> bool:
        return any(text in sentence for sentence in self.result[table])
