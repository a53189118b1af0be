// Goes through the range's index entries, and takes each for an average document. Null if that is too slow.
function measured({min, max}) {
  try {
    const found = database.runCommand({dataSize: ns, keyPattern: key, min, max, estimate: true, maxTimeMS: 10000});
    return Number(found.size);
  } catch (e) {
    if (e.codeName !== "MaxTimeMSExpired") throw e;
    return null;
  }
}
// Each range's share of 1,000 random documents. This needs neither the new key nor its index.
function sampled(ranges) {
  const position = fieldsOf(key).map(([field, kind]) =>
    kind === "hashed" ? {$toHashedIndexKey: `$${field}`} : `$${field}`,
  );
  const at = (bound) => ({$literal: fieldsOf(bound).map(([, value]) => value)});
  const inside = ({min, max}) => ({$and: [{$gte: ["$position", at(min)]}, {$lt: ["$position", at(max)]}]});
  const sums = Object.fromEntries(
    ranges.map((range, i) => [`range${i}`, {$sum: {$cond: [inside(range), "$bytes", 0]}}]),
  );
  const pipeline = [
    {$sample: {size: 1000}},
    {$project: {position, bytes: {$bsonSize: "$$ROOT"}}},
    {$group: {_id: null, all: {$sum: "$bytes"}, ...sums}},
  ];
  const [found] = collection.aggregate(pipeline, {collation: {locale: "simple"}, maxTimeMS: 60000}).toArray();
  const total = sum(bytes().values());
  return ranges.map((range, i) => (found ? (total * Number(found[`range${i}`])) / Number(found.all) : 0));
}
// What is left to move of each range, with its bytes.
function sized(ranges) {
  const hasNewKey = hasKey(key);
  const left = [];
  for (const range of ranges.filter(({from, to}) => from !== to)) {
    const chunk = hasNewKey && firstChunk(range, elsewhere(range));
    if (!hasNewKey) left.push({...range, bytes: null});
    if (!chunk) continue;
    const rest = {...range, min: chunk.early ? range.min : chunk.min};
    rest.bytes = measured(rest);
    left.push(rest);
  }
  const unknown = left.filter(({bytes}) => bytes === null);
  const estimates = unknown.length ? sampled(unknown) : [];
  unknown.forEach((range, i) => Object.assign(range, {bytes: estimates[i], bySample: true}));
  return left;
}
