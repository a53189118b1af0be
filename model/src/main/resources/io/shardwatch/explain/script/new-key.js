// JavaScript reorders integer-like names, so the order of such an index is left for the server to judge.
const orderKnown = (index) => !Object.keys(index.key).some((field) => /^\d+$/.test(field));
function checkUniqueIndexes() {
  for (const index of collection.getIndexes()) {
    const names = Object.keys(index.key);
    const fits = fieldsOf(key).every(([field], i) => (orderKnown(index) ? names[i] === field : names.includes(field)));
    need(
      !index.unique || index.clustered || fits,
      `The unique index ${index.name} does not start with the new key's fields.`,
    );
  }
}
