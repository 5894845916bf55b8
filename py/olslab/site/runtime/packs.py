"""Compresses the runtime's files into packs, and describes them for the page."""

import base64
import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zopfli.gzip

from olslab.site import cache, node
from olslab.site.runtime.libraries import Files, Library
from olslab.site.runtime.rehearsal import Rehearsal, compressed, nested, wasm
from olslab.site.runtime.sorting import APP, CODE, COURSE, Pack, sort_files
from olslab.site.runtime.stages import Trace

# A script of static/lazy that is larger than this, compressed, waits until it is needed.
MOST_SCRIPT_AHEAD = 200_000


@dataclass(frozen=True)
class Asset:
    path: Path
    title: str
    waits: bool = False
    """Whether it is left out of what a first visit fetches ahead."""


@dataclass(frozen=True)
class Runtime:
    assets: dict[str, Asset]
    imports: dict[str, list[str]]
    snapshot_header: bytes
    packs: list[str]
    """The assets that hold Python's files."""
    head_start: str
    """Changes with the modules that the first plot imports, and not with the lesson."""

    def manifest(self, url: Callable[[str, Path], str], inline: bool = False) -> dict[str, Any]:
        """With `inline`, the page holds its own script, and the files have no address."""
        script = {} if inline else {"page": Asset(node.bundles() / "app.js", "the page's script")}
        assets = script | self.assets
        core = [name for name, asset in assets.items() if not asset.waits]
        return {
            "build": cache.digest(
                self._digest("worker", "snapshot"), [self.assets[n].path.name for n in self.packs]
            ),
            "packs": self.packs,
            "assets": {
                name: {
                    "url": url(asset.path.name if name in script else name, asset.path),
                    "size": asset.path.stat().st_size,
                    "integrity": "" if inline else integrity(asset.path.read_bytes()),
                    "title": asset.title,
                }
                for name, asset in assets.items()
            },
            "imports": self.imports,
            "follows": {
                name: f"{name}-rest"
                for name, a in self.assets.items()
                if a.waits and f"{name}-rest" in self.assets
            },
            "core": core,
            "snapshot": {
                "header": list(self.snapshot_header),
                "key": cache.digest(self._digest("worker", "wasm", "snapshot"), self.head_start),
            },
            "inline": inline,
        }

    def _digest(self, *names: str) -> str:
        return cache.digest(*(self.assets[name].path.read_bytes() for name in names))


def integrity(data: bytes) -> str:
    """The hash, as a browser's `integrity` option takes it."""
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()


def gzipped(data: bytes) -> Path:
    return cache.file("packs", cache.digest("gzip", data), lambda: gzip.compress(data, mtime=0))


def _zstd(key: str, read: Callable[[], bytes], level: int = 19) -> Path:
    return cache.file(
        "packs", cache.digest("checked", key, level), lambda: compressed(read(), level)
    )


def _engine() -> Path:
    """Browsers can unpack only gzip by themselves, so this is squeezed with Zopfli."""
    data = wasm().read_bytes()
    return cache.file(
        "packs", cache.digest("zopfli", data), lambda: zopfli.gzip.compress(data, numiterations=1)
    )


def _script(file: Path) -> Asset:
    path = gzipped(file.read_bytes())
    title = "the font for a notebook's formulas" if file.stem == "math-font" else "part of the page"
    return Asset(path, title, waits=path.stat().st_size > MOST_SCRIPT_AHEAD)


def assemble(
    rehearsal: Rehearsal, libraries: Mapping[str, Library], own: Files, trace: Trace
) -> Runtime:
    """`own` is olslab and the course. `trace` may name files that `libraries` lack."""
    # NumPy and matplotlib come later, but the standard modules that they import can be ready.
    standard = libraries["stdlib"].files
    snapshot = rehearsal.snapshot_with(
        name for name in trace["matplotlib"] if name in standard or name in trace["app"]
    )
    sorting = sort_files(libraries, own, trace, snapshot.preloaded)
    rehearsal.compile(sorting.compiled)
    files = {name: path for lib in libraries.values() for name, path in lib.files.items()} | own
    shipped = {name: (name, path) for name, path in files.items()}
    shipped |= {name: (name + "c", rehearsal.bytecode(name)) for name in sorting.compiled}

    # In order of urgency, which is the order in which the page fetches ahead.
    members: dict[Pack, list[Path]] = {pack: [] for pack in sorting.pack_of.values()}
    sizes: dict[Pack, int] = defaultdict(int)
    index = {}
    for name in sorted(
        files, key=lambda name: (Path(name).suffix, name)
    ):  # similar files pack well
        (shown, path), pack = shipped[name], sorting.pack_of[name]
        size = path.stat().st_size
        index[shown] = [size, pack.name, sizes[pack]]
        members[pack].append(path)
        sizes[pack] += size

    def packed(pack: Pack) -> Asset:
        paths, library = members[pack], libraries.get(pack.name.removesuffix("-rest"))
        key = cache.digest(paths, cache.digest_files(paths) if pack in (APP, CODE, COURSE) else "")
        level = 12 if pack == COURSE or (library and library.heavy) else 20
        path = _zstd(key, lambda: b"".join(p.read_bytes() for p in paths), level)
        return Asset(path, pack.title, pack.waits)

    listing = json.dumps(nested(index), separators=(",", ":")).encode()
    names = [pack.name for pack in members]
    with ThreadPoolExecutor() as pool:
        engine = pool.submit(_engine)
        packs = dict(zip(names, pool.map(packed, members), strict=True))
    scripts = {f.stem: _script(f) for f in sorted((node.bundles() / "lazy").glob("*.js"))}
    # The single file holds them in this order.
    assets = {
        "editor": scripts.pop("editor"),
        "worker": Asset(gzipped((node.bundles() / "worker.js").read_bytes()), "Python"),
        "wasm": Asset(engine.result(), "Python"),
        "snapshot": Asset(snapshot.blocks, "Python"),
        "index": Asset(_zstd(cache.digest(listing), lambda: listing), "Python"),
        **packs,
        **scripts,
    }
    imported = [shipped[name][1] for name in trace["matplotlib"] if name.endswith((".py", ".so"))]
    head_start = cache.digest(*(path.read_bytes() for path in imported))
    return Runtime(assets, sorting.imports, snapshot.header, names, head_start)
