const dot = ns.indexOf("."),
  config = db.getSiblingDB("config"),
  database = db.getSiblingDB(ns.slice(0, dot));
const name = ns.slice(dot + 1),
  collection = database.getCollection(name);
const fieldsOf = (document) => (document instanceof Map ? [...document] : Object.entries(document));
const entry = (where) => config.collections.findOne({_id: ns, ...where});
const hasKey = (k) => (k ? !!entry({key: {$eq: k}, unsplittable: {$ne: true}}) : !entry({unsplittable: {$ne: true}}));
const resharding = (where) => config.reshardingOperations.findOne({state: {$ne: "quiesced"}, ...where});
// Features go by the feature compatibility version (FCV). Few roles may read it, so the plan's may have to do.
function serverVersion() {
  if (may("find", "admin", "system.version"))
    return db.getSiblingDB("admin").getCollection("system.version").findOne({_id: "featureCompatibilityVersion"})
      .version;
  const binary = db.version().split(".").slice(0, 2).join(".");
  return plannedByFcv && parseFloat(before.version) < parseFloat(binary) ? before.version : binary;
}
function need(condition, message) {
  if (!condition) throw Object.assign(new Error(message), {final: true});
}
const manager = "clusterManager (on Atlas, atlasAdmin)";
// On a collection, or without one on the cluster. A privilege on every database leaves out config and system collections.
function may(action, d, c) {
  const user = db.adminCommand({connectionStatus: 1, showPrivileges: true}).authInfo;
  const covers = (r) =>
    r.anyResource ||
    (!d
      ? r.cluster
      : r.collection === c
        ? ["", d].includes(r.db)
        : r.collection === "" && !c.startsWith("system.") && (r.db === d || (r.db === "" && d !== "config")));
  return (
    !user.authenticatedUsers.length ||
    user.authenticatedUserPrivileges.some(
      ({resource, actions}) => (actions.includes(action) || actions.includes("anyAction")) && covers(resource),
    )
  );
}
function checkZonePrivilege() {
  const byConfig =
    may("update", "config", "shards") && may("update", "config", "tags") && may("remove", "config", "tags");
  need(byConfig || may("enableSharding"), `This user may not change zones, and needs the role ${manager}.`);
}
function checkCluster(actions) {
  need(db.hello().msg === "isdbgrid", "Connect to mongos, not to a shard or a replica set.");
  need(db.getMongo().getReadPrefMode() === "primary", 'Run db.getMongo().setReadPref("primary") first.');
  need(
    !before.version || before.version === serverVersion(),
    `The plan is for MongoDB ${before.version}, not ${serverVersion()}. ` +
      "If an upgrade is unfinished, let shardwatch read admin.system.version.",
  );
  need(may("find", "config", "chunks"), `This user may not read the config database, and needs the role ${manager}.`);
  for (const action of actions) {
    const role = /Index|^find|^collStats/.test(action) ? `readWrite on ${database.getName()}` : manager;
    need(may(action, database.getName(), name), `This user lacks ${action} on ${ns}, and needs the role ${role}.`);
  }
  const ours = actions.includes("reshardCollection")
    ? {ns, reshardingKey: {$eq: key}}
    : actions.includes("moveCollection")
      ? {ns}
      : {_id: null};
  const other = resharding({$nor: [ours]});
  need(!other, `${other?.ns} is being resharded or moved, and no other plan can run until that has ended.`);
}
// Copying a collection gives it a new UUID.
function checkCollection(copied) {
  need(
    database.getCollectionInfos({name}, {nameOnly: true, authorizedCollections: true}).length,
    `${ns} does not exist.`,
  );
  need(copied || !before.uuid || entry({uuid: before.uuid}), `${ns} is not the collection that the plan was made for.`);
  need(hasKey(before.key) || hasKey(key), `The shard key of ${ns} has changed since the plan was made.`);
}
function checkTarget(shard) {
  need(
    config.shards.findOne({_id: shard, draining: {$ne: true}}),
    `The shard ${shard} does not exist, or is being removed.`,
  );
}
function checkConfirmed(confirmed, ask) {
  need(confirmed || dryRun, ask);
  if (!confirmed) say(`A real run would stop here. ${ask}`);
}
const storage = () => collection.aggregate([{$collStats: {storageStats: {}}}]).toArray();
const sum = (numbers) => [...numbers].reduce((a, b) => a + Number(b), 0);
// Bytes by shard as the balancer counts them, without orphans.
function bytes() {
  const sizes = new Map(
    config.shards
      .find()
      .sort({_id: 1})
      .toArray()
      .map((shard) => [shard._id, 0]),
  );
  for (const {shard, storageStats: s} of storage()) {
    sizes.set(shard, Math.max(0, Number(s.count) - Number(s.numOrphanDocs ?? 0)) * Number(s.avgObjSize ?? 0));
  }
  return sizes;
}
