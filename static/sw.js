/**
 * The service worker. Every asset is named by its contents, so a page can only ever get the files
 * that it was built with, and a cached one is never out of date. Only the page itself changes.
 */

import { offlineCache } from "./runtime/offline-cache.js";

/**
 * Written in by the build: the page's copy, what it needs offline, and each asset's hash.
 * @type {{page: string, core: string[], hashes: Record<string, string>}}
 */
const SITE = /** @type {any} */ (self).SITE;
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const PATIENCE_MS = 3000;

/** @type {(response: Response, integrity?: string) => Promise<boolean>} */
async function isGenuine(response, integrity) {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await response.arrayBuffer()));
  return integrity === `sha256-${btoa(String.fromCharCode(...hash))}`;
}

/**
 * Our page, whole, or nothing: a captive portal answers every request with its own page.
 * It is known by a mark and not by a hash, since some hosts add to every page that they serve.
 * @param {Response} response
 */
async function ourPage(response) {
  const text = await response.text();
  const isOurs =
    text.includes('<meta name="generator" content="olslab">') && text.includes("</html>");
  // A new response, since some hosts redirect to a tidier name and a page may not be a redirect.
  const headers = new Headers(response.headers);
  for (const name of ["Content-Encoding", "Content-Length"]) headers.delete(name);
  return response.ok && isOurs ? new Response(text, { headers }) : undefined;
}

/** The page is stored last, so the offline copy is always one whose files are all here. */
async function keepSite() {
  const cache = await offlineCache(scope);
  for (const [path, integrity] of Object.entries(SITE.hashes)) {
    const kept = await cache.match(scope + path);
    if (kept && (await isGenuine(kept, integrity))) continue;
    await cache.delete(scope + path);
    if (!SITE.core.includes(path)) continue;
    const afresh = () => fetch(scope + path, { integrity, cache: "reload" });
    await cache.put(scope + path, await fetch(scope + path, { integrity }).catch(afresh));
  }
  const page = await ourPage(await fetch(scope + SITE.page, { cache: "no-cache" }));
  if (!page) throw new Error("Could not download the page");
  await cache.put(scope, page);
}

worker.addEventListener("install", (event) => event.waitUntil(keepSite()));

// A new version becomes active only when no tab uses the old one, so its files can go.
worker.addEventListener("activate", (event) => {
  const tidy = async () => {
    const cache = await offlineCache(scope);
    const wanted = new Set([scope, ...Object.keys(SITE.hashes).map((path) => scope + path)]);
    for (const { url } of await cache.keys()) if (!wanted.has(url)) await cache.delete(url);
    await worker.clients.claim();
  };
  event.waitUntil(tidy());
});

/**
 * The server's page if it comes soon, and otherwise the kept one.
 * @param {FetchEvent} event
 */
async function page(event) {
  const { request } = event;
  const kept = await (await offlineCache(scope)).match(scope);
  if (!kept) {
    event.waitUntil(keepSite().catch(() => {})); // the browser has cleared the copy away
    return fetch(request);
  }
  const fresh = async () => {
    const ours = await ourPage(await fetch(request.url, { cache: "no-cache" }));
    if (ours) return ours;
    // Where this script has gone too, the site has been taken down, and no portal is to blame.
    const isGone = (await fetch(worker.location.href, { cache: "no-store" })).status === 404;
    return isGone ? fetch(request) : kept;
  };
  const slow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([fresh().catch(() => kept), slow]);
}

/** @type {(event: FetchEvent, path: string) => Promise<Response>} */
async function asset(event, path) {
  const cache = await offlineCache(scope);
  const kept = await cache.match(scope + path);
  if (kept) return kept;
  const response = await fetch(event.request);
  const [toCheck, toKeep] = [response.clone(), response.clone()];
  const keep = async () => {
    if (await isGenuine(toCheck, SITE.hashes[path])) await cache.put(scope + path, toKeep);
  };
  event.waitUntil(keep().catch(() => {}));
  return response;
}

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const [path] = request.url.slice(scope.length).split(/[?#]/);
  if (path === "" || path === "index.html") event.respondWith(page(event));
  else if (path.startsWith("assets/")) event.respondWith(asset(event, path));
});
