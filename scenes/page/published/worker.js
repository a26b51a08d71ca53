// Runs Python in a published page. It gets its parts from `start.js`, and then the messages that a socket would carry.

const HOME = "https://published.invalid/"; // Pyodide wants an address for its files
const LIBRARY = "/lib/python3.14";
const START = "import gc; gc.disable(); from scenes.hosts.worker import Worker; Worker";

const parts = new Map(); // by name: a promise of it, and the function that keeps that promise
const early = []; // messages that came before Python was ready
let host = null;
let failing = false; // there has been an error since the last frame

function part(name) {
  if (!parts.has(name)) {
    const entry = {};
    entry.promise = new Promise((resolve) => (entry.resolve = resolve));
    parts.set(name, entry);
  }
  return parts.get(name);
}

const text = (bytes) => new TextDecoder().decode(bytes);
// Not from a blob, which a worker with no origin may not import on a secure site.
const script = (bytes) => import(`data:text/javascript,${encodeURIComponent(`${text(bytes)}\n//# sourceURL=pyodide`)}`);

/** A bundle is a line that lists its files' names and lengths, and then their bytes. */
async function files(name) {
  const bytes = new Uint8Array(await part(name).promise);
  let end = bytes.indexOf(10) + 1;
  const lengths = Object.entries(JSON.parse(text(bytes.subarray(0, end))));
  return Object.fromEntries(lengths.map(([path, length]) => [path, bytes.subarray(end, (end += length))]));
}

async function installLibrary(disk) {
  const entries = Object.entries(await files("library")).map(([name, bytes]) => [`${LIBRARY}/${name}`, bytes]);
  for (const folder of new Set(entries.map(([path]) => path.slice(0, path.lastIndexOf("/"))))) disk.mkdirTree(folder);
  for (const [path, bytes] of entries) disk.writeFile(path, bytes, { canOwn: true });
}

async function loadPython() {
  const own = await files("pyodide");
  postMessage({ stage: "python" });
  self.fetch = async (address) =>
    String(address).endsWith(".wasm")
      ? new Response(own["pyodide.asm.wasm"], { headers: { "Content-Type": "application/wasm" } })
      : new Response(); // in place of the zipped library
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...all) => instantiateStreaming(...all).catch(fail); // Pyodide would only wait
  const [{ loadPyodide }, core] = await Promise.all([script(own["pyodide.mjs"]), script(own["pyodide.asm.mjs"])]);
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
  host = makeHost(text(await part("contents").promise), await part("fragment").promise);
  self.python.runPython("gc.freeze(); gc.enable()"); // or a full collection would walk every module, and drop frames
  for (const message of early.splice(0)) answer(message);
}

function fail(error) {
  console.error(error);
  postMessage({ failure: String(error).trim().split("\n").pop().slice(0, 200) });
}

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
