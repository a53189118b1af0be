const unchanged = ({_id, lastmod}, where) => config.chunks.findOne({_id, lastmod, ...where});
const elsewhere = (range) => ({shard: {$ne: range.to}});
// The bytes of the planned moves, without trades.
const moving = {all: 0, done: 0, since: 0};
// MongoDB would copy the range and block its writes, and refuse only then.
function checkMigrations() {
  need(!entry({permitMigrations: false}), `Migrations of ${ns} are forbidden. Allow them with setAllowMigrations.`);
}
function checkDiskForMoves(ranges, buildsIndex) {
  const arriving = new Map();
  for (const {to, bytes} of sized(ranges)) arriving.set(to, (arriving.get(to) ?? 0) + bytes);
  checkDisk(arriving, buildsIndex);
}
const splitCommand = (range) => ({split: ns, middle: range.max});
const moveCommand = (min, toShard) => ({moveRange: ns, min, toShard, ...throttles()});
// Moves about one chunk size of a range, from its lower end, and leaves the rest in the range.
function movePiece(range, where, isTrade) {
  progress.step = range.step ?? progress.step;
  awaitWindow();
  patiently(() => {
    const chunk = firstChunk(range, where);
    if (!chunk) return;
    checkMigrations();
    const min = chunk.early ? range.min : chunk.min;
    need(
      unchanged(chunk, {min: {$eq: chunk.min}}) || !unchanged(chunk),
      "mongosh cannot represent a chunk bound in the range exactly.",
    );
    const earlier = logged("moveChunk.from")?._id;
    try {
      // moveRange stops at the end of a chunk at the latest, so the range must end where a chunk does.
      send(chunk.late ? splitCommand(range) : moveCommand(min, range.to));
    } catch (e) {
      // A chunk that has changed was taken by the balancer, or has moved although the answer was lost.
      if (unchanged(chunk)) countFailure(range, e, earlier);
      return;
    }
    if (chunk.late) return;
    range.failures = 0;
    range.min = firstChunk({min, max: range.max}).max;
    reportPiece(chunk.shard, range.to, isTrade);
    sleep(1000 * pauseSeconds);
  });
}
// Only an attempt that had begun to clone counts. Any other cost the shards little, and is thrown on.
function countFailure(range, e, earlier) {
  const attempt = logged("moveChunk.from");
  if (meetsOrphans(e) || attempt?._id === earlier || attempt?.details["step 3 of 6"] === undefined) throw e;
  range.failures = (range.failures ?? 0) + 1;
  need(range.failures < 3, `A move to ${range.to} has cloned and failed three times. ${reasonOf(e)}`);
  say(`A move to ${range.to} has cloned and failed, and is tried again. MongoDB says: ${reasonOf(e)}`);
}
function reportPiece(from, to, isTrade) {
  const cloned = Number(logged("moveChunk.commit")?.details.counts?.clonedBytes ?? 0);
  progress.pieces++;
  progress.bytes += cloned;
  const piece = `Moved a piece from ${from} to ${to} (${size(cloned)})`;
  if (isTrade) return say(`${piece}, in exchange.`);
  moving.done += cloned;
  const seconds = ((Date.now() - moving.since) / 1000) * (moving.all / moving.done - 1);
  const left = moving.done > 0 && seconds > 0 ? `, with about ${span(seconds)} left` : "";
  say(`${piece}. That makes ${size(moving.done)} of about ${size(Math.max(moving.all, moving.done))}${left}.`);
}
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
function rehearse(ranges, limit) {
  for (const range of sized(ranges)) {
    progress.step = range.step;
    const basis = range.bySample ? "by a sample" : "measured";
    say(
      `Would move ${limit}${size(range.bytes)} (${basis}) from ${range.from} to ${range.to}, about one chunk size at a time, starting with:`,
    );
    if (!hasKey(key) || firstChunk(range, {max: {$gt: range.max}})) send(splitCommand(range));
    send(moveCommand(range.min, range.to));
  }
}
// The plan lists its moves with the most relief for the fewest bytes first.
function move(ranges, method = inOrder, inExchange = []) {
  if (dryRun) {
    awaitWindow();
    rehearse(ranges, "");
    return rehearse(inExchange, "in exchange at most ");
  }
  Object.assign(moving, {all: sum(sized(ranges).map(({bytes}) => bytes)), done: 0, since: Date.now()});
  method(ranges.filter(({from, to}) => from !== to).map((range) => ({...range})));
  // A second pass brings back whatever the balancer has taken meanwhile.
  method(ranges.map((range) => ({...range})));
  const [astray] = pending(ranges);
  need(!astray, `The balancer has moved part of a range from ${astray?.to} to ${astray?.source}.`);
}
