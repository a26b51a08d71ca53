// Messages between the page in its frame and `widget.js`, which runs in the notebook's own page.

/** Send a message to the widget, which passes on all that is for Python. */
export const tellWidget = (message, transfer = []) => parent.postMessage(message, "*", transfer);

/** Call `listener(message)` with each message of this kind that the widget or Python sends. */
export function listen(kind, listener) {
  addEventListener("message", ({ source, data }) => source === parent && data.kind === kind && listener(data));
}
