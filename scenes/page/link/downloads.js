// Hands files to the browser to save.

import { create } from "./state.js";

let parts = []; // the pieces so far of the file that Python is sending

export function download(blob, name) {
  const link = create("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/**
 * Take a piece of a file, and save the file after its last. Each piece is a blob, which the browser may keep on disk.
 * A picture comes in base 64.
 */
export function takePiece({ name, type, text, first, last }) {
  if (first) parts = [];
  parts.push(new Blob([type === "image/png" ? Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)) : text]));
  if (last) download(new Blob(parts.splice(0), { type }), name);
}
