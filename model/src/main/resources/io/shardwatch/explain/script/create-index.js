function indexReport() {
  let last;
  return () => {
    const builds = operations({desc: /^IndexBuildsCoordinator/});
    if (!builds) return hasKey(key) ? undefined : `the index is being built. ${UNSEEN}`;
    if (!builds.length) return;
    const [done, all] = ["done", "total"].map((field) => sum(builds.map((build) => build.progress?.[field] ?? 0)));
    const rate = last?.all === all ? (1000 * (done - last.done)) / (Date.now() - last.at) : 0;
    last = {done, all, at: Date.now()};
    if (!all) return "the index is being built, in a phase that MongoDB does not measure.";
    return `the index build is at ${done} of ${all} entries in this phase${rate > 0 ? `, with about ${span((all - done) / rate)} left` : ""}.`;
  };
}
function createIndex(pattern) {
  const fields = fieldsOf(pattern),
    indexes = collection.getIndexes();
  const plain = indexes.filter(
    (index) =>
      !index.sparse &&
      !index.partialFilterExpression &&
      (index.collation?.locale ?? "simple") === "simple" &&
      fields.every(
        ([field, kind], i) =>
          String(index.key[field]) === String(kind) && (!orderKnown(index) || Object.keys(index.key)[i] === field),
      ),
  );
  // Asking for an index that is still being built waits for it.
  const build = (index) =>
    reporting(indexReport(), () =>
      patiently(() => send({createIndexes: name, indexes: [{...index, collation: {locale: "simple"}}]}, database)),
    );
  for (const index of plain.filter((index) => !index.hidden && orderKnown(index))) {
    say(`Checking the index ${index.name}, and waiting if it is being built.`);
    if (!index.clustered && index.name !== "_id_") build(index);
    if (!/"isMultiKey":true/.test(EJSON.stringify(collection.find().hint(index.name).explain().queryPlanner))) return;
  }
  const twin = plain.find(
    (index) => Object.keys(index.key).length === fields.length && (index.hidden || orderKnown(index)),
  );
  need(
    !twin,
    `The index ${twin?.name} is hidden or holds arrays, so it cannot support the key. Nor can it be built twice.`,
  );
  let indexName = ["shardwatch", ...fields.flat()].join("_");
  while (indexes.some((index) => index.name === indexName && !plain.includes(index))) indexName += "_";
  say(`Building the index ${indexName}, over ${size(sum(bytes().values()))} of documents.`);
  try {
    build({key: pattern, name: indexName});
    progress.done.push(`built the index ${indexName}`);
  } catch (e) {
    if (!/already exists with a different name/.test(e.message)) throw e;
  }
}
