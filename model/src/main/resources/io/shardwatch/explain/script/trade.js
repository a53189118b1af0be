// Alternates trades and moves. The balancer steps in once two shards differ by three chunk sizes.
function keepingBytesEven(ranges) {
  const chunkSize = Number(
    entry().maxChunkSizeBytes ?? (config.settings.findOne({_id: "chunksize"})?.value ?? 128) * 2 ** 20,
  );
  for (;;) {
    const sizes = bytes(),
      total = sum(sizes.values());
    const excess = (shard) => sizes.get(shard) - total * (byteShares.get(shard) ?? 0);
    // By the gap, since what several shards each keep back adds up on the one that they trade with.
    const gap = ({from, to}) => excess(from) - excess(to);
    const open = trades.filter(({from, to, spent}) => !spent && excess(from) > 0 && excess(to) < 0);
    const [trade] = open.sort((a, b) => gap(b) - gap(a));
    if (trade && gap(trade) > chunkSize) {
      tradePiece(trade);
      continue;
    }
    const [range] = pending(ranges);
    if (!range) return;
    movePiece(range, elsewhere(range));
  }
}
function tradePiece(trade) {
  try {
    movePiece(trade, {shard: trade.from}, true);
    trade.spent = !firstChunk(trade, {shard: trade.from});
  } catch (e) {
    if (!/ChunkTooBig/.test(e.codeName + e.message)) throw e;
    say(`A trade from ${trade.from} ends early, at a key value that is too large to move.`);
    trade.spent = true;
  }
}
