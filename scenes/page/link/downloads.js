// Handing files to the browser to save.

let parts = []; // of the file that Python is sending

export function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** Each piece is a blob of its own, which the browser may keep on disk. */
export function takePiece({ name, type, text, first, last }) {
  if (first) parts = [];
  parts.push(new Blob([text]));
  if (last) download(new Blob(parts.splice(0), { type }), name);
}
