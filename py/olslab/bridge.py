"""Joins the kernel to the worker's JavaScript. The only module that needs Pyodide."""

import gc
import json
import os
import random
import signal
import sys
import traceback
import warnings
from collections.abc import Awaitable
from pathlib import Path
from types import FrameType
from typing import Any

from pyodide.ffi import can_run_sync, run_sync, to_js

from olslab.engine.messages import Event, Outcome
from olslab.operations import make_kernel

os.environ["MPLBACKEND"] = "module://olslab.engine.backend"


class Bridge:
    def __init__(self, page: Any, course: str, uploads: str) -> None:
        self._page = page
        self._kernel = make_kernel(Path(course), Path(uploads), self)
        self._spoiled = False
        # The interpreter woke from a snapshot, with the same state as every other copy.
        random.seed()
        # Python shows these for the main module's calls, and ours are made on its behalf.
        warnings.filterwarnings("default", "", DeprecationWarning, r"olslab\.engine\.integers")
        # Pyodide puts the working folder first, where libraries would find a learner's `cmd.py`.
        sys.path[:] = [*filter(None, sys.path), ""]
        signal.signal(signal.SIGINT, self._interrupt)
        gc.freeze()
        gc.set_threshold(50_000)  # imports make many objects and next to no garbage

    def needs(self, request: str) -> str:
        return json.dumps(self._kernel.imports_needed(json.loads(request)))

    def handle(self, request: str) -> str | Awaitable[str]:
        result = self._kernel.handle(json.loads(request))
        return self._finish(result) if isinstance(result, Awaitable) else self._encode(result)

    def emit(self, event: Event, data: memoryview | bytes | None = None) -> None:
        self._page.emit(
            json.dumps(event), None if data is None else to_js(memoryview(data).cast("B"))
        )

    def ask(self, prompt: str) -> str | None:
        if not can_run_sync():
            return None
        if (text := run_sync(self._page.ask(prompt))) is None:  # Stop was pressed
            raise KeyboardInterrupt
        return str(text)

    async def _finish(self, result: Awaitable[Outcome]) -> str:
        try:
            return self._encode(await result)
        except KeyboardInterrupt:  # Stop came while our own code, not the learner's, was running
            return self._encode({"stopped": True})

    def _encode(self, result: Outcome) -> str:
        return json.dumps(result | {"restart": True} if self._spoiled else result, allow_nan=False)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        files = [each.f_code.co_filename for each, _ in traceback.walk_stack(frame)]
        # A library stopped halfway through its import would stay broken.
        self._spoiled |= any(file.startswith("<frozen importlib") for file in files)
        # The event loop itself has nobody to report it to.
        if not all("/asyncio/" in file or "/pyodide/webloop" in file for file in files):
            raise KeyboardInterrupt
