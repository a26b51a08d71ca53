// Copies text to the clipboard, also from within a frame.

/** Select the text of a box, copy it, and return whether the browser allowed that. */
export async function copyFrom(box) {
  box.select();
  // A frame from another site may not use the Clipboard API, but it may copy the selection, so that is tried first.
  if (document.execCommand("copy")) return true;
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    return false;
  }
}
