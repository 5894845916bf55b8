"""Decides which pack each file travels in, from what the build saw being read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from olslab.site.runtime.libraries import Files, Library
from olslab.site.runtime.stages import Trace


class Pack(NamedTuple):
    name: str
    title: str
    """What messages call it."""
    waits: bool = False
    """Whether it is downloaded only when code needs it, or the learner asks for everything."""


APP = Pack("app", "the lesson's code")
CODE = Pack("code", "the lesson's code")
COURSE = Pack("course", "the lesson's data")
COMMON = Pack("common", "Python's library")
"""The standard modules that later stages read, so that none has to unpack another's pack."""
SHARED = Pack("shared", "rarer modules", waits=True)
"""What the large libraries read from the small ones."""

# For each stage, the pack of the files that it is the first to read.
START_UP = {"app": APP, "numpy": Pack("numpy", "NumPy"), "matplotlib": Pack("plot", "matplotlib")}
LATER = {
    "olslab": Pack("tables", "the file reader"),
    "numpy.random": Pack("random", "NumPy's generators"),
    "matplotlib.font_manager": Pack("letters", "matplotlib's font"),
    "matplotlib.pyplot": Pack("pyplot", "the rest of matplotlib"),
    "python_calamine": Pack("workbooks", "the workbook reader"),
    "matplotlib.mathtext": Pack("mathtext", "matplotlib's rarer fonts and parts", waits=True),
    "micropip": Pack("micropip", "micropip", waits=True),
}
# For a small library, the pack of what no stage read, where that can wait.
_RARELY_READ = {
    "matplotlib": Pack("matplotlib-rest", "matplotlib's rarer fonts and parts", waits=True),
    "micropip": Pack("micropip-rest", "micropip", waits=True),
}


@dataclass(frozen=True)
class Sorting:
    pack_of: dict[str, Pack]
    """By file."""
    compiled: list[str]
    """The modules that travel as bytecode. The others travel as source, which is smaller."""
    imports: dict[str, list[str]]
    """The packs that importing each module is known to read."""


def sort_files(
    libraries: Mapping[str, Library], own: Files, trace: Trace, preloaded: set[str]
) -> Sorting:
    """`own` is olslab and the course. `trace` may name stages and files that `libraries` lack."""
    home = {name: key for key, library in libraries.items() for name in library.files}
    trace = {
        stage: read
        for stage, read in trace.items()
        if stage in START_UP or stage.partition(".")[0] in ("olslab", *libraries)
    }

    def first_read_by(stage: str, name: str) -> Pack:
        if stage in START_UP:
            return COMMON if name in preloaded else START_UP[stage]
        if home[name] == "numpy" and stage not in LATER:  # all of NumPy must work offline
            return Pack("numpy-rest", libraries["numpy"].title)
        if libraries[home[name]].heavy:
            return Pack(home[name], libraries[home[name]].title, waits=True)
        return COMMON if home[name] == "stdlib" else LATER.get(stage, SHARED)

    starting = {name for stage in START_UP for name in trace[stage]} - preloaded
    pack_of = {
        name: COURSE if name.startswith("course/files/") else APP if name in starting else CODE
        for name in own
    }
    for stage, read in trace.items():
        pack_of |= {n: first_read_by(stage, n) for n in read if n in home and n not in pack_of}
    compiled = [name for name in pack_of if name.endswith(".py") and not name.startswith("course/")]

    # The snapshot has these modules. Only a traceback or `importlib.reload` reads their files.
    pack_of |= {name: SHARED for name in sorted(preloaded) if name not in pack_of}
    for name, key in home.items():
        # Listing what is installed must not download it.
        listed = ".dist-info/" in name and name.endswith(("METADATA", "entry_points.txt"))
        usual = Pack(f"{key}-rest", libraries[key].title, libraries[key].heavy)
        rest = _RARELY_READ.get(key, usual)
        pack_of.setdefault(name, SHARED if listed else rest)

    awaited = pack_of.keys() - preloaded
    imports = {
        stage: list(dict.fromkeys(pack_of[name].name for name in read if name in awaited))
        for stage, read in trace.items()
        if stage != "app"
    }
    for key, library in libraries.items():
        if key.startswith("added-"):
            tops = {name.partition("/")[0].removesuffix(".py") for name in library.files}
            imports |= {top: [f"{key}-rest"] for top in sorted(tops) if top.isidentifier()}
    return Sorting(pack_of, compiled, imports)
