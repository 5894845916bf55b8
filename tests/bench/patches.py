"""What each group of speed patches gains: the same work under Node, with it and without it."""

import os
from unittest.mock import patch

import zstandard

from olslab.site.builder import build
from olslab.site.runtime import libraries, patches, stages
from olslab.site.runtime.patches.speed import GROUPS
from olslab.site.runtime.rehearsal import Rehearsal
from olslab.site.runtime.wheels import WheelSource
from tests.bench.rig import OURS

WHEELS = os.environ.get("OLSLAB_WHEELS")
# The first use that a group is meant for, where that is not the first plot.
SERVES = {
    "docstrings": "matplotlib.pyplot",
    "time zones": "pandas",
    "languages": "olslab",
    "statsmodels for seaborn": "seaborn",
    "array API": "scipy",
    "pandas for sklearn": "sklearn",
}


def _without(group, whole):
    others = (found for name, found in GROUPS.items() if name != group)
    with patch.object(patches, "PATCHES", patches.combined(patches.NEEDED, *others)):
        found = libraries.gather(WheelSource(WHEELS), False, ())
    files = {name: path for library in found.values() for name, path in library.files.items()}
    return Rehearsal(found["stdlib"].files, whole.files | files)


def _cost(rehearsal, use):
    """Processor seconds, and compressed bytes read."""
    requests = [request for stage in stages.start_up().values() for request in stage]
    later = [{"op": "cell", "code": stages.FIRST_USES[use]}] if use else []
    steps = rehearsal.run(requests + later)
    read = [name for step in steps[-1 if use else 0 :] for name in step["read"]]
    rehearsal.compile(read)
    files = (rehearsal.bytecode(n) if n.endswith(".py") else rehearsal.files[n] for n in read)
    size = len(zstandard.compress(b"".join(file.read_bytes() for file in files)))
    return steps[-1]["seconds"] - (steps[-2]["seconds"] if use else 0), size


def speed_patches(rig):
    whole = build(wheels=WHEELS).rehearsal
    for group in GROUPS:
        use, variants = SERVES.get(group), {OURS: whole, "without": _without(group, whole)}
        _cost(variants["without"], use)  # compiles its bytecode
        for _ in range(rig.rounds):
            for who, rehearsal in variants.items():
                seconds, size = _cost(rehearsal, use)
                rig.record(f"{group}: {use or 'first plot'} (ms)", who, seconds * 1000)
                rig.record(f"{group}: {use or 'first plot'} (kB)", who, size / 1000)
