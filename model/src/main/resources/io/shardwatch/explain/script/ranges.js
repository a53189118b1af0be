// Only the server compares bounds. They are read as pairs, since JavaScript reorders integer-like names.
const below = (a, b) => ({$lt: [a, b].map((side) => (typeof side === "string" ? side : {$literal: side}))});
const asPairs = (v, depth) =>
  depth
    ? {
        $cond: [
          {$eq: [{$type: v}, "object"]},
          {pairs: {$map: {input: {$objectToArray: v}, in: ["$$this.k", asPairs("$$this.v", depth - 1)]}}},
          {value: v},
        ],
      }
    : {value: v};
const fromPairs = ({pairs, value}) => (pairs ? new Map(pairs.map(([k, v]) => [k, fromPairs(v)])) : value);
// The first chunk or zone range that overlaps a range, and whether it sticks out at either end.
function firstIn(source, {min, max}, where) {
  const [found] = source
    .aggregate([
      {$match: {...where, min: {$lt: max}, max: {$gt: min}, $expr: below(min, max)}},
      {$sort: {min: 1}},
      {$limit: 1},
      {$set: {early: below("$min", min), late: below(max, "$max"), min: asPairs("$min", 8), max: asPairs("$max", 8)}},
    ])
    .toArray();
  return found && {...found, min: fromPairs(found.min), max: fromPairs(found.max)};
}
const firstChunk = (range, where) => firstIn(config.chunks, range, {uuid: entry().uuid, ...where});
