const dot = ns.indexOf("."), config = db.getSiblingDB("config"), database = db.getSiblingDB(ns.slice(0, dot));
const name = ns.slice(dot + 1), collection = database.getCollection(name);
const fieldsOf = (document) => (document instanceof Map ? [...document] : Object.entries(document));
const entry = (where) => config.collections.findOne({_id: ns, ...where});
const hasKey = (k) => (k ? !!entry({key: {$eq: k}, unsplittable: {$ne: true}}) : !entry({unsplittable: {$ne: true}}));
const resharding = (where) => config.reshardingOperations.findOne({state: {$ne: "quiesced"}, ...where});
// Features go by the feature compatibility version (FCV). Few roles may read it, so the plan's may have to do.
function serverVersion() {
  if (may("find", "admin", "system.version")) return db.getSiblingDB("admin").getCollection("system.version").findOne({_id: "featureCompatibilityVersion"}).version;
  const binary = db.version().split(".").slice(0, 2).join(".");
  return plannedByFcv && parseFloat(before.version) < parseFloat(binary) ? before.version : binary;
}
function need(condition, message) {
  if (!condition) throw new Error(message);
}
const manager = "clusterManager (on Atlas, atlasAdmin)";
// On a collection, or without one on the cluster. A privilege on every database leaves out config and system collections.
function may(action, d, c) {
  const user = db.adminCommand({connectionStatus: 1, showPrivileges: true}).authInfo;
  const covers = (r) => r.anyResource || (!d ? r.cluster : r.collection === c ? ["", d].includes(r.db) :
    r.collection === "" && !c.startsWith("system.") && (r.db === d || (r.db === "" && d !== "config")));
  return !user.authenticatedUsers.length ||
    user.authenticatedUserPrivileges.some(({resource, actions}) => (actions.includes(action) || actions.includes("anyAction")) && covers(resource));
}
function checkZonePrivilege() {
  const byConfig = may("update", "config", "shards") && may("update", "config", "tags") && may("remove", "config", "tags");
  need(byConfig || may("enableSharding"), `This user may not change zones, and needs the role ${manager}.`);
}
function checkCluster(actions) {
  need(db.hello().msg === "isdbgrid", "Connect to mongos, not to a shard or a replica set.");
  need(db.getMongo().getReadPrefMode() === "primary", 'Run db.getMongo().setReadPref("primary") first.');
  need(!before.version || before.version === serverVersion(), `The plan is for MongoDB ${before.version}, not ${serverVersion()}. ` +
    "If an upgrade is unfinished, let shardwatch read admin.system.version.");
  need(may("find", "config", "chunks"), `This user may not read the config database, and needs the role ${manager}.`);
  for (const action of actions) {
    const role = /Index|^find|^collStats/.test(action) ? `readWrite on ${database.getName()}` : manager;
    need(may(action, database.getName(), name), `This user lacks ${action} on ${ns}, and needs the role ${role}.`);
  }
  const ours = actions.includes("reshardCollection") ? {ns, reshardingKey: {$eq: key}} : actions.includes("moveCollection") ? {ns} : {_id: null};
  const other = resharding({$nor: [ours]});
  need(!other, `${other?.ns} is being resharded or moved. Paste this again when that has ended.`);
  for (let seconds = 0; resharding(ours); seconds++) {
    if (seconds % 60 === 0) print(`Waiting for the copy of ${ns} that is already running.`);
    sleep(1000);
  }
}
// Copying a collection gives it a new UUID.
function checkCollection(copied) {
  need(database.getCollectionInfos({name}, {nameOnly: true, authorizedCollections: true}).length, `${ns} does not exist.`);
  need(copied || !before.uuid || entry({uuid: before.uuid}), `${ns} is not the collection that the plan was made for.`);
  need(hasKey(before.key) || hasKey(key), `The shard key of ${ns} has changed since the plan was made.`);
}
function checkTarget(shard) {
  need(config.shards.findOne({_id: shard, draining: {$ne: true}}), `The shard ${shard} does not exist, or is being removed.`);
}
// Repeats an action for up to 30 minutes while shards are busy, or 90 once one has yet to delete an old copy of a range.
function patiently(action) {
  for (let start = Date.now(), said = 0, minutes = 30; ; sleep(1000)) {
    try {
      const result = action(); // mongosh does not catch the failure of a call that is returned directly.
      return result;
    } catch (e) {
      const orphans = /orphans cleanup|delete orphaned|overlapping range deletion/.test(e.message);
      const busy = /ConflictingOperationInProgress|LockBusy|LockTimeout|Stale(Config|Epoch)|ExceededTimeLimit|InterruptedDueToRepl/;
      if (!orphans && !busy.test(e.codeName + e.message)) throw e;
      if (orphans) minutes = 90;
      need(Date.now() - start < minutes * 60 * 1000, `Gave up after ${minutes} minutes. Paste this again to go on. ${e.message}`);
      if (Date.now() - said < 60 * 1000) continue;
      said = Date.now();
      print(orphans ? "Waiting for a shard to delete its old copy of the range: by default 15 minutes, or 60 from MongoDB 8.2." : "Waiting for a busy shard.");
    }
  }
}
const admin = (command) => patiently(() => db.adminCommand(command));
// Bytes by shard as the balancer counts them, without orphans.
function bytes() {
  const sizes = new Map(config.shards.find().sort({_id: 1}).toArray().map((shard) => [shard._id, 0]));
  for (const {shard, storageStats: s} of collection.aggregate([{$collStats: {storageStats: {}}}]).toArray()) {
    sizes.set(shard, Math.max(0, Number(s.count) - Number(s.numOrphanDocs ?? 0)) * Number(s.avgObjSize ?? 0));
  }
  return sizes;
}
function finish() {
  need(hasKey(key), `${ns} does not have the planned shard key.`);
  for (const [shard, size] of bytes()) print(`${shard} holds ${(size / 2 ** 20).toFixed(1)} MiB.`);
  if (key && !admin({balancerCollectionStatus: ns}).balancerCompliant) print("Warning: the balancer, if it is on, will still move ranges.");
  print(`Done: ${ns}`);
}
