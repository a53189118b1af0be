function checkOwnZones() {
  const names = ownZones.map(({zone}) => zone);
  const other = config.tags.findOne({ns, tag: {$nin: names}});
  need(!other, `${ns} has got the zone ${other?.tag} since the plan was made.`);
  for (const {zone, shards} of ownZones) {
    for (const shard of shards) checkTarget(shard);
    const kept = ownZones.filter((range) => range.zone !== zone).flatMap((range) => range.shards);
    const wrong = config.shards.findOne({_id: {$in: kept}, tags: zone});
    need(!wrong, `${wrong?._id} is in the zone ${zone} already, which this plan keeps off it.`);
  }
}
function addOwnZones() {
  for (const {zone, min, max, shards, step} of ownZones) {
    if (hasZone({zone, min, max})) continue;
    progress.step = step;
    say(`Giving a range to the zone ${zone}, on ${shards.join(", ")}.`);
    for (const shard of shards) admin({addShardToZone: shard, zone});
    admin({updateZoneKeyRange: ns, min, max, zone});
    progress.done.push(`given a range to the zone ${zone}`);
  }
}
// A zone stays on its shards while another collection uses it.
function removeOwnZones() {
  removePins(ownZones.map(({zone, min, max, shards}) => ({zone, min, max, to: shards[0]})));
  for (const {zone} of ownZones) {
    if (config.tags.findOne({tag: zone})) continue;
    for (const {_id} of config.shards.find({tags: zone}).toArray()) admin({removeShardFromZone: _id, zone});
  }
}
