import js from "@eslint/js";
import imports from "eslint-plugin-import";
import globals from "globals";

// VPython's scripts define these global names.
const VPYTHON = "$ box canvas cone curve cylinder decode glowObjs graph handler label shaders sphere vec";

export default [
  js.configs.recommended,
  {
    plugins: { import: imports },
    languageOptions: {
      ecmaVersion: 2024,
      sourceType: "module",
      globals: { ...globals.browser, ...Object.fromEntries(VPYTHON.split(" ").map((name) => [name, "readonly"])) },
    },
    rules: {
      "import/named": "error",
      "import/no-cycle": "error",
      // A published page resolves the names under precess/ with its import map.
      "import/no-unresolved": ["error", { ignore: ["^precess/"] }],
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  { files: ["benchmarks/*.js"], languageOptions: { globals: { counts: "readonly", soak: "readonly" } } },
];
