// The WebSocket to Python. If the connection is lost, it is opened again as soon as the server answers.

const RETRY_MS = 600;
const ENDED = "ended"; // the last message, when the user has quit
let socket = null;

/** Send a message to Python. It is dropped if there is no connection. */
export function post(text) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(text);
}

/** Connect, and call the listeners `open()`, `message(text)` and `close(hasQuit)` as those things happen. */
export function openConnection(listeners) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = listeners.open;
  let hasQuit = false;
  socket.onmessage = ({ data }) => {
    hasQuit ||= data === ENDED;
    if (hasQuit) socket.close();
    else listeners.message(data);
  };
  socket.onclose = async () => {
    listeners.close(hasQuit);
    await waitForServer();
    openConnection(listeners);
  };
}

/** Wait until a plain request succeeds. Retrying the socket is slow: Firefox waits up to a minute after a failure. */
async function waitForServer() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    const response = await fetch("/", { method: "HEAD" }).catch(() => null);
    if (response?.ok) return;
  }
}

/** Have Python build the page afresh, after an error that may have left its objects half made. */
export const reconnect = () => socket.close();
