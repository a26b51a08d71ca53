// Runs `compile.py` under the page's own Python. `bytecode.py` has put everything in the working folder.

/* global process */

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
// Without the column of each instruction, which only a traceback's carets use, the bytecode is much smaller.
const python = await loadPyodide({ indexURL: process.cwd(), env: { PYTHONNODEBUGRANGES: "1" } });
python.FS.writeFile("sources.zip", readFileSync("sources.zip"));
python.runPython(readFileSync(new URL("compile.py", import.meta.url), "utf8"));
writeFileSync("compiled.zip", python.FS.readFile("compiled.zip"));
