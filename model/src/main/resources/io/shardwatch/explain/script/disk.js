// A shard reports its disk only for a database that it has, and each has config.
function freeBytes() {
  const raw = Object.entries(config.runCommand({dbStats: 1}).raw ?? {});
  const free = new Map();
  for (const {_id, host} of config.shards.find().toArray()) {
    const stats = raw.find(([hosts]) => hosts.split("/")[0] === host.split("/")[0])?.[1];
    if (stats?.fsTotalSize > 0) free.set(_id, Number(stats.fsTotalSize) - Number(stats.fsUsedSize));
  }
  return free;
}
// As the review counts it: documents uncompressed and with their indexes, and twice an average index for a new one.
function checkDisk(arriving, buildsIndex) {
  const stats = storage().map((shard) => shard.storageStats);
  const held = bytes();
  const free = freeBytes();
  const indexShare = sum(stats.map((s) => s.totalIndexSize)) / Math.max(1, sum(held.values()));
  const newIndexShare = buildsIndex ? (2 * indexShare) / Math.max(1, ...stats.map((s) => s.nindexes)) : 0;
  for (const [shard, own] of held) {
    const needed = (arriving.get(shard) ?? 0) * (1 + indexShare) + own * newIndexShare;
    if (!needed) continue;
    const found = `${shard} needs ${size(needed)} of disk, and ${free.has(shard) ? `has ${size(free.get(shard))} free` : "does not say what is free"}.`;
    need(
      ignoreDisk || !(free.get(shard) < needed),
      `${found} Free some space. If compression leaves room, set ignoreDisk to true.`,
    );
    say(found);
  }
}
