"""python3 build.py bench [--rounds N] [--cores N] [NAME ...]"""

import argparse
import os
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from olslab.cli import main
from olslab.site.runtime.wheels import WheelSource
from tests.bench import frames, homework, interaction, patches, start_up
from tests.bench.peers import build_peers
from tests.bench.rig import Rig

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        *(start_up.start, start_up.slow_link, start_up.size, start_up.typing),
        *(interaction.redraw, interaction.stop, interaction.imports, interaction.own_data),
        *(
            homework.notebook,
            homework.statsmodels,
            homework.formula,
            homework.stepper,
            frames.frames,
        ),
        *(interaction.endurance, interaction.lesson, interaction.native, patches.speed_patches),
    )
}

parser = argparse.ArgumentParser("build.py bench")
parser.add_argument(
    "names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}; default: all"
)
parser.add_argument("--rounds", type=int, default=3)
parser.add_argument("--cores", type=int, help="use only so many, as a school laptop has")
args = parser.parse_args()
if unknown := set(args.names) - set(BENCHMARKS):
    parser.error(f"there is no benchmark called {unknown.pop()}")

with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    site = Path(scratch, "site")
    if main(["build", "--out", str(site)]):
        raise SystemExit(1)
    folders, peers = build_peers(
        Path(scratch, "peers"), WheelSource(os.environ.get("OLSLAB_WHEELS"))
    )
    if args.cores:  # browsers take this from Playwright's driver, which is already running
        for process in psutil.Process(), *psutil.Process().children(recursive=True):
            process.cpu_affinity(list(range(args.cores)))
    rig = Rig(playwright, site, folders, peers, args.rounds)
    for name in args.names or BENCHMARKS:
        BENCHMARKS[name](rig)
        rig.report()
