function checkPins() {
  for (const pin of pins) {
    checkTarget(pin.to);
    checkPinZone(pin.zone, pin.to);
    const zone = zoneOn(pin, {$not: /^shardwatch-/});
    need(!zone, `The zone ${zone} overlaps a range that this plan pins.`);
  }
}
function addPins() {
  for (const {zone, min, max, to, step} of pins) {
    if (hasZone({zone, min, max})) continue;
    progress.step = step;
    cutPins([{min, max}], () => /^shardwatch-/);
    say(`Pinning a range to ${to}, with the zone ${zone}.`);
    admin({addShardToZone: to, zone});
    admin({updateZoneKeyRange: ns, min, max, zone});
    progress.done.push(`pinned a range to ${to}`);
  }
}
