// Runs Python in a published page. It gets its parts from `start.js`, and then the messages that a socket would carry.

const HOME = "https://published.invalid/"; // Pyodide wants an address for its files
const LIBRARY = "/lib/python3.14";
const START = `
import gc; gc.disable()
from scenes.hosts.packed import unpack_on_import; unpack_on_import("${LIBRARY}")
from scenes.hosts.worker import Worker; Worker`;

const parts = new Map(); // for each part of the file, by name: {promise, resolve}
const early = []; // messages that came before Python was ready
let host = null;
let failing = false; // whether there has been an error since the last frame

/** The entry in `parts` for this name. It can be awaited before the part has arrived. */
function part(name) {
  if (!parts.has(name)) {
    const entry = {};
    entry.promise = new Promise((resolve) => (entry.resolve = resolve));
    parts.set(name, entry);
  }
  return parts.get(name);
}

const text = (bytes) => new TextDecoder().decode(bytes);
// This uses a data URL, since on a secure site a worker with no origin may not import from a blob.
const importScript = (bytes) =>
  import(`data:text/javascript,${encodeURIComponent(`${text(bytes)}\n//# sourceURL=pyodide`)}`);

/**
 * The files in a part, keyed by path. A part has one line of JSON with their paths and lengths, and then their bytes.
 */
async function unbundle(name) {
  const bytes = new Uint8Array(await part(name).promise);
  let end = bytes.indexOf(10) + 1;
  const lengths = Object.entries(JSON.parse(text(bytes.subarray(0, end))));
  return Object.fromEntries(lengths.map(([path, length]) => [path, bytes.subarray(end, (end += length))]));
}

/** Write the Python modules to Pyodide's file system. */
async function installLibrary(disk) {
  const entries = Object.entries(await unbundle("library")).map(([name, bytes]) => [`${LIBRARY}/${name}`, bytes]);
  for (const folder of new Set(entries.map(([path]) => path.slice(0, path.lastIndexOf("/"))))) disk.mkdirTree(folder);
  for (const [path, bytes] of entries) disk.writeFile(path, bytes, { canOwn: true });
}

/** Start Pyodide. It expects to fetch its own files, so `fetch` is replaced by a function that has them. */
async function loadPython() {
  const own = await unbundle("pyodide");
  postMessage({ stage: "python" });
  self.fetch = async (address) =>
    String(address).endsWith(".wasm")
      ? new Response(own["pyodide.asm.wasm"], { headers: { "Content-Type": "application/wasm" } })
      : new Response(); // in place of the zipped library
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...all) => instantiateStreaming(...all).catch(fail); // or Pyodide would hang
  const [{ loadPyodide }, core] = await Promise.all([
    importScript(own["pyodide.mjs"]),
    importScript(own["pyodide.asm.mjs"]),
  ]);
  return loadPyodide({
    indexURL: HOME,
    createPyodideModule: core.default,
    lockFileContents: text(own["pyodide-lock.json"]),
    env: { PYTHONDONTWRITEBYTECODE: "1", PYTHONOPTIMIZE: "2", PYTHONPATH: LIBRARY },
    fsInit: installLibrary,
  });
}

async function start() {
  self.python = await loadPython();
  postMessage({ stage: "imports" });
  const makeHost = self.python.runPython(START);
  postMessage({ stage: "scene" });
  const [contents, fragment, stored] = await Promise.all(
    ["contents", "fragment", "stored"].map((name) => part(name).promise),
  );
  host = makeHost(text(contents), fragment, stored);
  self.python.runPython("gc.freeze(); gc.enable()"); // or a full collection would walk every module, and drop frames
  for (const message of early.splice(0)) answer(message);
}

/** Tell the page that Python cannot go on, with the last line of the error. */
function fail(error) {
  console.error(error);
  postMessage({ failure: String(error).trim().split("\n").pop().slice(0, 200) });
}

/** Pass a message to Python, and post its frame. An error causes a reconnection, and two in a row are fatal. */
function answer(message) {
  try {
    if (message.reconnect) {
      host.reconnect();
      postMessage({ open: true });
      return;
    }
    const frame = host.exchange(message);
    if (frame) postMessage(frame);
    failing &&= !frame;
  } catch (error) {
    if (failing) return fail(error);
    failing = true;
    answer({ reconnect: true }); // the session has paused, and will say why
  }
}

onmessage = ({ data: message }) => {
  if (message.name) part(message.name).resolve(message.data);
  else if (host) answer(message);
  else early.push(message);
};

start().catch(fail);
