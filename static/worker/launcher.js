/**
 * What a worker starts as. It is small enough to be part of the page, so it is running before
 * anything has been downloaded, and the page's own work cannot delay it. It runs main.js when that
 * arrives, and hands on the messages that came meanwhile.
 */

import { gunzipped } from "../runtime/unpack.js";

/** @type {MessageEvent[]} */
const early = [];

// Browsers refuse module workers under file:// and in sandboxed frames, so this is a classic one.
// Pyodide refuses those, but takes any worker whose importScripts throws for a module worker.
self.importScripts = () => {
  throw new TypeError("importScripts is not available");
};

// Starting Pyodide throws and catches many errors, and their stacks are slow to collect.
Object.assign(Error, { stackTraceLimit: 0 });

// WebKit runs finalisers in the middle of a synchronous read, when Python cannot take them.
self.FinalizationRegistry = new Proxy(FinalizationRegistry, {
  construct: (Real, [finalise]) => new Real((held) => setTimeout(finalise, 0, held)),
});

self.onmessage = async (event) => {
  if (event.data.name !== "worker") return early.push(event);
  try {
    /** @type {import("../runtime/protocol.js").Start} */
    const { manifest, touchPoints } = early[0].data;
    // Pyodide spots an iPad by this, which a worker lacks, and then avoids code that crashes there.
    Object.defineProperty(navigator, "maxTouchPoints", { value: touchPoints });
    const script = await gunzipped(event.data.file, manifest.assets.worker.size);
    new Function(await script.text())();
    for (const message of early.splice(0)) self.onmessage?.(message);
  } catch (error) {
    postMessage({
      type: "crashed",
      reason: String(error),
      unsupported: error instanceof SyntaxError,
    });
  }
};
