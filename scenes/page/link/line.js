// The socket to Python. It comes back by itself when it is lost.

const RETRY_MS = 600;
const ENDED = 4000; // the host's code for ending on purpose
let socket = null;

export function post(text) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(text);
}

/** Listeners for a connection's start, for each message, and for its end, with whether the program has quit. */
export function openLine(listeners) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = listeners.open;
  socket.onmessage = ({ data }) => listeners.message(data);
  socket.onclose = async ({ code }) => {
    listeners.close(code === ENDED);
    await untilItAnswers();
    openLine(listeners);
  };
}

/** Firefox waits up to a minute after sockets that fail, so no socket is tried until a plain request succeeds. */
async function untilItAnswers() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    const response = await fetch("/", { method: "HEAD" }).catch(() => null);
    if (response?.ok) return;
  }
}

/** Start afresh, after an error that leaves this page's objects in doubt. */
export const reconnect = () => socket.close();
