// Checks dashboards against the types in Grafana's own SDK, and refuses fields that they lack.
// Usage: node check-dashboards.cjs FILE...  with the three packages below on NODE_PATH.
const fs = require("fs");
const path = require("path");
const Ajv = require("ajv");
const {createGenerator} = require("ts-json-schema-generator");
const sdk = path.dirname(require.resolve("@grafana/grafana-foundation-sdk/dashboard"));

const validators = new Map();
function problems(module, type, value) {
  const name = `${module}.${type}`;
  if (!validators.has(name)) {
    const file = path.join(sdk, "..", module, "types.gen.d.ts");
    const schema = createGenerator({path: file, skipTypeCheck: true, functions: "hide"}).createSchema(type);
    validators.set(name, new Ajv({strict: false}).compile(schema));
  }
  const validate = validators.get(name);
  return validate(value) ? [] : validate.errors.map((e) => `${name}${e.instancePath} ${e.message} ${JSON.stringify(e.params)}`);
}

const found = process.argv.slice(2).flatMap((file) => {
  const dashboard = JSON.parse(fs.readFileSync(file, "utf8"));
  // A dashboard's type leaves queries and options open, so each is checked against its plugin's.
  const panels = dashboard.panels.map(({targets, ...panel}) => panel);
  return [
    ...problems("dashboard", "Dashboard", {...dashboard, panels}),
    ...dashboard.panels.flatMap((panel) => [
      ...problems(panel.type, "Options", panel.options),
      ...panel.targets.flatMap((target) => problems("prometheus", "Dataquery", target)),
    ]),
  ].map((problem) => `${file}: ${problem}`);
});
found.forEach((problem) => console.error(problem));
process.exit(found.length === 0 ? 0 : 1);
