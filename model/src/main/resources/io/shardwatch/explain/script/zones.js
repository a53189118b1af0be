const hasZone = ({zone, min, max}) => config.tags.findOne({ns, tag: zone, min: {$eq: min}, max: {$eq: max}});
function checkPinZone(zone, shard) {
  need(!config.shards.findOne({_id: {$ne: shard}, tags: zone}), `The zone ${zone} has other shards than ${shard}.`);
}
function removePins(ranges, replacements = []) {
  for (const {zone, min, max} of ranges)
    if (hasZone({zone, min, max})) admin({updateZoneKeyRange: ns, min, max, zone: null});
  for (const zone of replacements) if (!hasZone(zone)) admin({updateZoneKeyRange: ns, ...zone});
  for (const {zone, to} of ranges) if (!config.tags.findOne({tag: zone})) admin({removeShardFromZone: to, zone});
}
