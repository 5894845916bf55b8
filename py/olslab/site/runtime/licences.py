"""Gathers the licence of everything that the site carries."""

import json
import re
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution
from pathlib import Path

from olslab.lesson.datasets import DATASETS
from olslab.site import node
from olslab.site.paths import WEB
from olslab.site.runtime.libraries import Library
from olslab.site.runtime.patches import PATCHES

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_BUILD_ONLY = re.compile(r"esbuild|^@types/|^ws$")
_PYODIDE = """\
Pyodide is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source, and the licences of the libraries compiled into it, are at
https://github.com/pyodide/pyodide

The copy here has the changes in static/build/pyodide-patches.js of olslab's source.

It contains CPython, copyright the Python Software Foundation: https://docs.python.org/3/license.html"""


def _texts(files: Iterable[Path]) -> str:
    found = (f for f in files if _LICENCE.match(f.name) and f.is_file() and f.suffix != ".py")
    return "\n\n".join(
        dict.fromkeys(
            f.read_text(encoding="utf-8", errors="replace").strip() for f in sorted(found)
        )
    )


def _sections(libraries: Iterable[Library]) -> Iterator[tuple[str, str]]:
    yield "olslab", _texts(WEB.iterdir())
    yield "Data", "\n".join(f"{dataset.title}: {dataset.credit}" for dataset in DATASETS.values())
    yield (
        "Pyodide and Python",
        f"{_PYODIDE}\n\n{_texts(Path(sysconfig.get_path('stdlib')).glob('LICENSE*'))}",
    )
    yield (
        "Changes",
        "These files differ from their releases, so that they start sooner or behave in a browser "
        f"as on a desktop: {', '.join(PATCHES)}. Python modules take the place of any that were "
        "compiled for a desktop. Some fonts are cut down, under other names.",
    )
    for folder in (folder for library in libraries for folder in library.folders):
        for info in folder.glob("*.dist-info"):
            about = Distribution.at(info).metadata
            stated = about.get_all("License-Expression") or about.get_all("License") or []
            yield (
                f"{about['Name']} {about['Version']}",
                _texts(folder.rglob("*")) or "\n".join(stated),
            )
    for manifest in sorted(
        [*node.modules().glob("*/package.json"), *node.modules().glob("@*/*/package.json")]
    ):
        package = json.loads(manifest.read_bytes())
        if not _BUILD_ONLY.search(package["name"]):
            yield (
                f"{package['name']} {package['version']}",
                _texts(manifest.parent.iterdir()) or package["license"],
            )


def licences(libraries: Iterable[Library]) -> bytes:
    sections = (f"{title}\n{'=' * len(title)}\n\n{text}\n" for title, text in _sections(libraries))
    return "\n\n".join(sections).encode("utf-8-sig")
