const isResharded = () => hasKey(key) && !entry({uuid: before.uuid});
const pinnedShard = (zone) => /^shardwatch-(.*)/s.exec(zone)?.[1];
function checkPlacement() {
  for (const {to} of placement) checkTarget(to);
  for (const {to} of placement) checkPinZone(`shardwatch-${to}`, to);
  const dropped = config.tags.findOne({ns, tag: {$not: /^shardwatch-/, $nin: zones.map(({zone}) => zone)}});
  need(!dropped, `The zone ${dropped?.tag} is not in the plan, and would be lost.`);
  for (const {zone, min, max} of zones.filter(({zone}) => !pinnedShard(zone))) {
    for (const range of placement) {
      const overlap = {$and: [below(min, range.max), below(range.min, max)]};
      need(
        !config.shards.findOne({_id: range.to, tags: {$ne: zone}, $expr: overlap}),
        `The zone ${zone} keeps a range of this plan off ${range.to}.`,
      );
    }
  }
}
// Whether each shard has an equal share of a leading hash, within three standard errors of the 256 writes that a plan is cut from.
function isEven(ranges) {
  const [[field, kind]] = fieldsOf(key),
    shards = config.shards.find({draining: {$ne: true}}).toArray();
  if (kind !== "hashed") return false;
  const at = (bound, hash = new Map(fieldsOf(bound)).get(field)) =>
    ({MinKey: -0.5, MaxKey: 0.5})[hash._bsontype] ?? Number(hash) / 2 ** 64;
  const share = (id) =>
    ranges.filter(({to, shard}) => (to ?? shard) === id).reduce((sum, {min, max}) => sum + at(max) - at(min), 0);
  return shards.every(({_id}) => Math.abs(share(_id) - 1 / shards.length) <= 3 / Math.sqrt(256 * shards.length));
}
function reshard() {
  const modern = parseInt(serverVersion()) >= 8;
  // shardDistribution needs 8.0, and fails where zones leave gaps.
  // Otherwise one-shard zones guide the copy, and are then replaced.
  const guides = modern && !zones.length ? [] : placement.map((range) => ({...range, zone: `shardwatch-${range.to}`}));
  if (guides.length) checkZonePrivilege();
  if (!isResharded()) {
    need(modern || !hasKey(key), "Resharding to the same key needs MongoDB 8.0.");
    checkDiskForCopy(placement.map(({to}) => to));
    const options = {zones: guides.map(({zone, min, max}) => ({zone, min, max}))};
    if (guides.length) options.numInitialChunks = 1;
    else options.shardDistribution = placement.map(({to, min, max}) => ({shard: to, min, max}));
    if (hasKey(key)) options.forceRedistribution = true;
    for (const {zone} of [...guides, ...zones]) if (pinnedShard(zone)) admin({addShardToZone: pinnedShard(zone), zone});
    say("Resharding.");
    copy({reshardCollection: ns, key, collation: {locale: "simple"}, ...options}, isResharded);
  }
  if (dryRun)
    return guides.length && say("It would then replace the zones that guide the copy with the collection's own.");
  if (zones.length)
    progress.unsafe = "the collection's own zones are not all back, so the balancer may move data out of them.";
  removePins(guides, zones);
  progress.unsafe = "";
  // MongoDB 8.3 divides a leading hash evenly, whatever it is told.
  // Without zones or pins, one even spread is as good as another.
  const anyEvenSpread = !zones.length && !pins.length && isEven(placement);
  if (!(anyEvenSpread && isEven(config.chunks.find({uuid: entry().uuid}).toArray()))) move(placement);
}
