const otherPins = (range) => ({$regex: "^shardwatch-", $ne: `shardwatch-${range.to}`});
function checkRanges(ranges) {
  for (const range of ranges) {
    checkTarget(range.to);
    need(config.shards.findOne({_id: range.from}), `The shard ${range.from} does not exist.`);
    const zone = zoneOn(range, {$not: /^shardwatch-/, $nin: config.shards.findOne({_id: range.to}).tags ?? []});
    need(!zone, `The zone ${zone} keeps a range of this plan off ${range.to}.`);
    if (zoneOn(range, otherPins(range))) checkZonePrivilege();
  }
}
// Until a refine, zone bounds lack the new fields, which it fills with MinKey.
function zoneOn({min, max}, tag) {
  const padded = {$mergeObjects: [{$literal: new Map(fieldsOf(max).map(([field]) => [field, MinKey()]))}, "$min"]};
  return config.tags.findOne({ns, tag, max: {$gt: min}, $expr: {$lt: [padded, {$literal: max}]}})?.tag;
}
// Cuts the ranges out of the pins of earlier plans, which would make the balancer take them back.
function cutPins(ranges, tag = otherPins) {
  for (const range of ranges) {
    for (
      let old, min = range.min;
      (old = firstIn(config.tags, {min, max: range.max}, {ns, tag: tag(range)}));
      min = old.max
    ) {
      say(`Taking a range out of the zone ${old.tag}.`);
      admin({updateZoneKeyRange: ns, min: old.min, max: old.max, zone: null});
      if (old.early) admin({updateZoneKeyRange: ns, min: old.min, max: range.min, zone: old.tag});
      if (old.late) admin({updateZoneKeyRange: ns, min: range.max, max: old.max, zone: old.tag});
    }
  }
}
const backwards = () => [...moves, ...trades].map((range) => ({...range, from: range.to, to: range.from}));
// Keeps the bytes even on the way back, so that the balancer has no reason to step in.
function fullestFirst(ranges) {
  for (let left; (left = pending(ranges)).length; ) {
    const sizes = bytes(),
      slope = ({source, to}) => sizes.get(source) - sizes.get(to);
    const range = left.reduce((a, b) => (slope(b) > slope(a) ? b : a));
    movePiece(range, elsewhere(range));
  }
}
