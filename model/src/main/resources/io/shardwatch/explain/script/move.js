const unchanged = ({_id, lastmod}, where) => config.chunks.findOne({_id, lastmod, ...where});
// MongoDB would copy the range and block its writes, and refuse only then.
function checkMigrations() {
  need(!entry({permitMigrations: false}), `Migrations of ${ns} are forbidden. Allow them with setAllowMigrations, then paste this again.`);
}
// Moves about one chunk size of a range, from its lower end, and leaves the rest in the range.
function movePiece(range, where) {
  patiently(() => {
    const chunk = firstChunk(range, where);
    if (!chunk) return;
    checkMigrations();
    const min = chunk.early ? range.min : chunk.min;
    need(unchanged(chunk, {min: {$eq: chunk.min}}) || !unchanged(chunk), "mongosh cannot represent a chunk bound in the range exactly.");
    try {
      // moveRange stops at the end of a chunk at the latest, so the range must end where a chunk does.
      db.adminCommand(chunk.late ? {split: ns, middle: range.max} : {moveRange: ns, min, toShard: range.to});
    } catch (e) {
      if (unchanged(chunk)) throw e;
      return; // The balancer got there first.
    }
    if (chunk.late) return;
    print(`Moved a piece from ${chunk.shard} to ${range.to}.`);
    range.min = firstChunk({min, max: range.max}).max;
  });
}
const elsewhere = (range) => ({shard: {$ne: range.to}});
// The ranges that are not yet where they belong, each with the shard that has its next piece.
function pending(ranges) {
  const left = [];
  for (const range of ranges) {
    range.source = firstChunk(range, elsewhere(range))?.shard;
    if (range.source) left.push(range);
  }
  return left;
}
function inOrder(ranges) {
  for (const range of ranges) while (firstChunk(range, elsewhere(range))) movePiece(range, elsewhere(range));
}
function move(ranges, method = inOrder) {
  method(ranges.filter(({from, to}) => from !== to).map((range) => ({...range})));
  // A second pass brings back whatever the balancer has taken meanwhile.
  method(ranges.map((range) => ({...range})));
  const [astray] = pending(ranges);
  need(!astray, `The balancer has moved part of a range from ${astray?.to} to ${astray?.source}. Paste this again to bring it back.`);
}
