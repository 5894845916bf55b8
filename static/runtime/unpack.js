/** From a file as it was delivered to its bytes. */

/** @typedef {Blob | ArrayBuffer} Delivered */

/**
 * Packs inside the single file are text. Base 64 would put that file past its size limit, so four
 * bytes are five digits in base 85, counted from "(" with "<" written "}".
 * @param {Uint8Array} text
 * @param {number} size
 */
function fromText(text, size) {
  const bytes = new Uint8Array((text.length / 5) * 4);
  const view = new DataView(bytes.buffer);
  for (let from = 0, to = 0; from < text.length; to += 4) {
    let word = 0;
    for (const end = from + 5; from < end; from++) {
      const code = text[from];
      word = (Math.imul(word, 85) + (code === 125 ? 20 : code - 40)) | 0;
    }
    view.setInt32(to, word);
  }
  return bytes.subarray(0, size);
}

/**
 * @param {ArrayBuffer} delivered
 * @param {number} size the file's true size, which its text form exceeds
 */
export function bytesOf(delivered, size) {
  const bytes = new Uint8Array(delivered);
  return bytes.length > size ? fromText(bytes, size) : bytes;
}

/**
 * The files that are needed before Python's own decoder exists are gzipped.
 * @param {Delivered} file
 * @param {number} size
 */
export async function gunzipped(file, size) {
  const packed = /** @type {ReadableStream} */ (
    new Response(bytesOf(file instanceof Blob ? await file.arrayBuffer() : file, size)).body
  );
  return new Response(packed.pipeThrough(new DecompressionStream("gzip")));
}
