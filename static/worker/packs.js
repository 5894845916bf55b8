/** The library's files, which travel in compressed packs and are unpacked when first read. */

import { bytesOf } from "../runtime/unpack.js";
import { postponeCheck } from "./interrupt.js";
import { release } from "./zstd.js";

/** @typedef {import("../runtime/manifest.js").Manifest} Manifest */
/** @typedef {import("../runtime/unpack.js").Delivered} Delivered */

/** A blocking download cannot notice a stall, so it gets a time that grows with its size. */
const PATIENCE_MS = 12_000;
const SLOWEST_BYTES_PER_MS = 200;

export class Packs {
  /** @type {Map<string, Delivered>} */
  #arrived = new Map();
  /** @type {Map<string, Uint8Array>} */
  #unpacked = new Map();
  /** @type {Map<string, (file: Delivered) => void>} */
  #awaited = new Map();
  /** @type {import("./library-fs.js").Folder} */
  #root = {};
  /** The first pack that could not be read. @type {{name: string, status: number} | undefined} */
  unread;

  /**
   * @param {Manifest} manifest
   * @param {(name: string | null) => void} onWait told when Python stops for a download, and goes on
   */
  constructor(manifest, onWait) {
    this.manifest = manifest;
    this.onWait = onWait;
  }

  /** @type {(name: string, file: Delivered) => void} */
  add(name, file) {
    this.#arrived.set(name, file);
    this.#awaited.get(name)?.(file);
  }

  /** @type {(name: string) => Promise<Delivered>} */
  arrival = async (name) =>
    this.#arrived.get(name) ?? new Promise((resolve) => this.#awaited.set(name, resolve));

  /**
   * The packs that these modules are known to read, and that are not here yet.
   * @param {string[]} modules
   */
  missingFor(modules) {
    const { imports } = this.manifest;
    /** @param {string} name */
    const packsOf = (name) => [name, name.split(".")[0]].find((key) => Object.hasOwn(imports, key));
    const wanted = modules.flatMap((name) => imports[packsOf(name) ?? ""] ?? []);
    return [...new Set(wanted)].filter((name) => !this.#arrived.has(name));
  }

  /**
   * The paths of the bytecode in some packs.
   * @type {(names: string[], folder?: import("./library-fs.js").Folder) => string[]}
   */
  modulesIn(names, folder = this.#root) {
    return Object.entries(folder).flatMap(([file, entry]) => {
      if (!Array.isArray(entry))
        return this.modulesIn(names, entry).map((path) => `${file}/${path}`);
      return file.endsWith(".pyc") && names.includes(String(entry[1])) ? [file] : [];
    });
  }

  /**
   * A pack as it was sent. This blocks, since Python may be in the middle of an import.
   * @param {string} name
   */
  bytes(name) {
    const file = this.#arrived.get(name);
    if (!file) return this.#download(name);
    return bytesOf(
      file instanceof Blob ? new FileReaderSync().readAsArrayBuffer(file) : file,
      this.manifest.assets[name].size,
    );
  }

  /** @param {string} name */
  #download(name) {
    const { url, size } = this.manifest.assets[name];
    const request = new XMLHttpRequest();
    this.onWait(name);
    try {
      request.open("GET", new URL(url, this.manifest.base), false);
      request.responseType = "arraybuffer";
      request.timeout = PATIENCE_MS + size / SLOWEST_BYTES_PER_MS;
      request.send();
      if (request.status !== 200) throw new Error(`Could not download ${name}`);
      this.#arrived.set(name, new Blob([request.response]));
      return new Uint8Array(request.response);
    } catch (error) {
      this.unread ??= { name, status: request.status };
      throw error;
    } finally {
      this.onWait(null);
    }
  }

  /**
   * Each pack ends in a hash of its contents, which unpacking checks.
   * @type {(name: string, inflate: (bytes: Uint8Array) => Uint8Array) => Uint8Array}
   */
  #unpack(name, inflate) {
    try {
      const pack = inflate(this.bytes(name));
      this.#unpacked.set(name, pack);
      return pack;
    } catch (error) {
      if (!(error instanceof RangeError)) this.unread ??= { name, status: 200 };
      throw error;
    }
  }

  /** Frees the unpacked copies. If Python wants one more file, unpacking again is quick. */
  forgetUnpacked() {
    for (const pack of this.#unpacked.values()) release(pack);
    this.#unpacked.clear();
  }

  /**
   * @param {(bytes: Uint8Array) => Uint8Array} inflate
   * @returns {import("./library-fs.js").Library}
   */
  open(inflate) {
    this.#root = JSON.parse(new TextDecoder().decode(inflate(this.bytes("index"))));
    return {
      root: this.#root,
      read: (entry) => {
        const [size, name, offset] = /** @type {[number, string, number]} */ (entry);
        const pack = this.#unpacked.get(name) ?? this.#unpack(name, inflate);
        postponeCheck();
        return pack.slice(offset, offset + size); // a copy, since a font stays open
      },
    };
  }
}
