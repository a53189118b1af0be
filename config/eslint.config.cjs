const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, uPlot: "readonly" } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "prefer-const": "error",
      // Key values must stay text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
  {
    files: ["**/mongosh/*.js"],
    languageOptions: {
      sourceType: "commonjs",
      globals: Object.fromEntries(
        ["db", "sleep", "EJSON", "UUID", "MinKey", "MaxKey"].map((name) => [name, "readonly"]),
      ),
    },
    // A script has the whole of each part that it needs.
    rules: { "no-unused-vars": "off" },
  },
];
