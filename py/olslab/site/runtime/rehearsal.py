"""Runs the real Pyodide under Node: to compile bytecode, take the snapshot and run the lesson."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import zstandard

from olslab.errors import InputError
from olslab.site import cache, node
from olslab.site.paths import PACKAGE
from olslab.site.runtime.libraries import Files
from olslab.site.runtime.private import check_private_symbols

Step = dict[str, Any]
"""A request's `result`, its `events` (with any `data`), and the files first `read` during it.

`seconds` is the processor time used by its end. `relies_on` has the version of each file of ours,
or of the author's, that had been read by then.
"""

COMPILER = {"_olslab_compile.py": Path(__file__).with_name("bytecode.py")}
PATIENCE_SECONDS = 300
_EDITABLE = ("olslab/", "course/files/")
# Pyodide decides as it starts whether Python may wait for the page, and a snapshot keeps that.
JSPI = "--experimental-wasm-jspi"


class CrashError(InputError):
    """Python hung or died. `finished` requests had ended by then."""

    def __init__(self, message: str, finished: int) -> None:
        super().__init__(message)
        self.finished = finished


def nested(entries: Mapping[str, object]) -> dict[str, Any]:
    """{"a/b": x} as {"a": {"b": x}}, which is how the worker's file system wants it."""
    tree: dict[str, Any] = {}
    for path, entry in entries.items():
        *folders, name = path.split("/")
        level = tree
        for folder in folders:
            level = level.setdefault(folder, {})
        level[name] = entry
    return tree


def compressed(data: bytes, level: int) -> bytes:
    """With a checksum, so that the worker never uses a damaged copy."""
    return zstandard.ZstdCompressor(level, write_checksum=True).compress(data)


def wasm() -> Path:
    return node.modules() / "pyodide" / "pyodide.asm.wasm"


@dataclass(frozen=True)
class Snapshot:
    header: bytes
    blocks: Path
    preloaded: set[str]
    """The files of the modules that it holds."""


class Rehearsal:
    def __init__(self, stdlib: Files, files: Files) -> None:
        self._stdlib, self.files = stdlib, stdlib | files
        self._engine = cache.digest(
            node.sources_digest(
                "worker/interpreter.js", "worker/snapshot.js", "worker/linking.js", "build/*.js"
            ),
            cache.digest_files(COMPILER.values()),
            JSPI,
        )
        self._compiled = (
            cache.root()
            / "bytecode"
            / cache.digest_files([*COMPILER.values(), node.modules() / "pyodide" / "package.json"])
        )

    @cached_property
    def snapshot(self) -> Path:
        """A folder with the `header` and `blocks` of an interpreter that has just started."""

        def take(into: Path) -> None:
            check_private_symbols()
            print("Starting Python once, so that browsers need not …")
            with self._node("snapshot", self._stdlib, False, modules=[]) as folder:
                self.compile(_steps(folder)[0]["read"])
            # Taken again from bytecode, which leaves less litter in memory than compiling does.
            with self._node("snapshot", self._stdlib, False, modules=[]) as folder:
                _keep_snapshot(folder, into, level=1)

        return cache.folder("snapshot", self._engine, take)

    def snapshot_with(self, files: Iterable[str]) -> Snapshot:
        """What browsers start from, once the modules among these files have been imported too."""
        modules = [name for name in files if name.endswith(".py")]

        def take(into: Path) -> None:
            with self._node("snapshot", self.files, True, modules=modules) as folder:
                _keep_snapshot(folder, into, level=19)

        key = cache.digest(self.snapshot, list(map(self.bytecode, modules)))
        folder = cache.folder("snapshot", key, take)
        preloaded = {*_steps(self.snapshot)[0]["read"], *modules}
        return Snapshot((folder / "header").read_bytes(), folder / "blocks", preloaded)

    def bytecode(self, name: str) -> Path:
        source = self.files[name]
        # A library's path changes with its contents. Ours are edited in place.
        version = source.read_bytes() if source.is_relative_to(PACKAGE) else str(source)
        return self._compiled / cache.digest(name, version)

    def compile(self, names: Iterable[str]) -> None:
        wanted = {self.bytecode(name): name for name in names if name.endswith(".py")}
        sources = {target.name: name for target, name in wanted.items() if not target.exists()}
        if not sources:
            return
        # Not from the snapshot, since only a Python that is starting reads its options.
        with self._node("compile", self.files | COMPILER, False, sources=sources) as folder:
            for output in sources:
                cache.write_whole(self._compiled / output, (folder / output).read_bytes())

    def run(self, requests: Sequence[Mapping[str, Any]]) -> list[Step]:
        """Sends each request to a new kernel, in order."""
        with self._node("requests", self.files, from_snapshot=True, requests=requests) as folder:
            steps = _steps(folder)
            for event in (event for step in steps for event in step["events"] if "file" in event):
                event["data"] = (folder / event.pop("file")).read_bytes()
        relies_on: dict[str, str] = {}
        for step in steps:
            editable = (name for name in step["read"] if name.startswith(_EDITABLE))
            step["relies_on"] = relies_on = relies_on | {n: self._version(n) for n in editable}
        return steps

    def still_holds(self, step: Step) -> bool:
        """Whether running a step again would read the same files, and so give the same result."""
        return all(self._version(name) == old for name, old in step["relies_on"].items())

    def _version(self, name: str) -> str:
        return cache.digest(self.files[name].read_bytes()) if name in self.files else ""

    @contextmanager
    def _node(self, task: str, files: Files, from_snapshot: bool, **details: Any) -> Iterator[Path]:
        as_source = {*COMPILER, *details.get("sources", {}).values()}
        entries = {}
        for name, path in files.items():
            fast = name.endswith(".py") and name not in as_source and self.bytecode(name).exists()
            file = self.bytecode(name) if fast else path
            entries[name + "c" * fast] = [file.stat().st_size, name, str(file)]
        job = {"task": task, "wasm": str(wasm()), "root": nested(entries), **details}
        if from_snapshot:
            job["snapshot"] = str(self.snapshot)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "job.json").write_text(json.dumps(job), encoding="utf-8")
            try:
                node.run(
                    JSPI,
                    node.bundles() / "rehearse.mjs",
                    folder / "job.json",
                    timeout=PATIENCE_SECONDS,
                )
            except subprocess.TimeoutExpired:
                raise CrashError(
                    f"It did not end within {PATIENCE_SECONDS} s.", len(_steps(folder))
                ) from None
            except InputError as error:
                raise CrashError(f"Python crashed. {error}", len(_steps(folder))) from None
            yield folder


def _keep_snapshot(folder: Path, into: Path, level: int) -> None:
    (into / "blocks").write_bytes(compressed((folder / "blocks").read_bytes(), level))
    for name in "header", "steps.json":
        shutil.copy(folder / name, into)


def _steps(folder: Path) -> list[Step]:
    file = folder / "steps.json"
    steps: list[Step] = json.loads(file.read_text(encoding="utf-8")) if file.exists() else []
    return steps
