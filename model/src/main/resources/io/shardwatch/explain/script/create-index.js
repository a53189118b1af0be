function createIndex(pattern) {
  const fields = fieldsOf(pattern), indexes = collection.getIndexes();
  const plain = indexes.filter((index) => !index.sparse && !index.partialFilterExpression && (index.collation?.locale ?? "simple") === "simple" &&
    fields.every(([field, kind], i) => String(index.key[field]) === String(kind) && (!orderKnown(index) || Object.keys(index.key)[i] === field)));
  // Asking for an index that is still being built waits for it.
  const build = (index) => patiently(() => database.runCommand({createIndexes: name, indexes: [{...index, collation: {locale: "simple"}}]}));
  for (const index of plain.filter((index) => !index.hidden && orderKnown(index))) {
    print(`Checking the index ${index.name}, and waiting if it is being built.`);
    if (!index.clustered && index.name !== "_id_") build(index);
    if (!/"isMultiKey":true/.test(EJSON.stringify(collection.find().hint(index.name).explain().queryPlanner))) return;
  }
  const twin = plain.find((index) => Object.keys(index.key).length === fields.length && (index.hidden || orderKnown(index)));
  need(!twin, `The index ${twin?.name} is hidden or holds arrays, so it cannot support the key. Nor can it be built twice.`);
  let indexName = ["shardwatch", ...fields.flat()].join("_");
  while (indexes.some((index) => index.name === indexName && !plain.includes(index))) indexName += "_";
  print(`Building the index ${indexName}.`);
  try {
    build({key: pattern, name: indexName});
  } catch (e) {
    if (!/already exists with a different name/.test(e.message)) throw e;
  }
}
