// Runs `compile.py` under the page's own Python. `bytecode.py` has put everything in the working folder.

/* global process */

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
const python = await loadPyodide({ indexURL: process.cwd() });
python.FS.writeFile("sources.zip", readFileSync("sources.zip"));
python.runPython(readFileSync(new URL("compile.py", import.meta.url), "utf8"));
writeFileSync("compiled.zip", python.FS.readFile("compiled.zip"));
