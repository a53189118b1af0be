const holder = () =>
  entry()
    ? config.chunks.findOne({uuid: entry().uuid}).shard
    : config.databases.findOne({_id: database.getName()})?.primary;
function moveCollection(from, to) {
  need(parseInt(serverVersion()) >= 8, "Moving a collection needs MongoDB 8.0.");
  checkCollection(true);
  checkTarget(to);
  if (holder() === to) return;
  need(holder() === from, `${ns} is no longer on ${from}.`);
  checkDiskForCopy([to]);
  say(`Moving to ${to}.`);
  copy({moveCollection: ns, toShard: to}, () => holder() === to);
  need(dryRun || holder() === to, `${ns} is not on ${to}.`);
}
