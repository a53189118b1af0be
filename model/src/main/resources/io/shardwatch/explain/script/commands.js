const meetsOrphans = (e) => /orphans cleanup|delete orphaned|overlapping range deletion/.test(e.message);
const BUSY = /ConflictingOperationInProgress|LockBusy|LockTimeout|Stale(Config|Epoch)|ExceededTimeLimit/;
const ELECTION = /InterruptedDueToRepl|NotWritablePrimary|PrimarySteppedDown|FailedToSatisfyReadPreference/;
// Repeats an action for up to 30 minutes while shards are busy, or 90 once one has yet to delete an old copy of a range.
function patiently(action) {
  for (let start = Date.now(), said = -Infinity, minutes = 30; ; sleep(1000)) {
    try {
      const result = action(); // mongosh does not catch the failure of a call that is returned directly.
      return result;
    } catch (e) {
      const reason = reasonOf(e);
      if (e.final || !(meetsOrphans(e) || BUSY.test(reason) || ELECTION.test(reason))) throw e;
      if (meetsOrphans(e)) minutes = 90;
      need(Date.now() - start < minutes * 60 * 1000, `Gave up after ${minutes} minutes. ${reason}`);
      if (Date.now() - said < 60 * 1000) continue;
      said = Date.now();
      const what = meetsOrphans(e)
        ? "a shard to delete its old copy of the range: by default 15 minutes, or 60 from MongoDB 8.2"
        : "a busy shard";
      say(`Waiting for ${what}. MongoDB says: ${reason}`);
    }
  }
}
function shown(command) {
  const plain = Object.entries(command).map(([field, v]) => [field, v instanceof Map ? Object.fromEntries(v) : v]);
  return require("util").inspect(Object.fromEntries(plain), {depth: null, breakLength: Infinity, compact: true});
}
// Every change goes through here, so that a dry run can make none.
function send(command, target = db.getSiblingDB("admin")) {
  if (dryRun) return say(`Would run ${shown(command)}`);
  progress.changed = true;
  target.runCommand(command);
}
const admin = (command) => patiently(() => send(command));
// Prints a report every 10 s while the shell waits for a long command.
function reporting(report, action) {
  const start = Date.now();
  let silent = 0;
  const timer = setInterval(() => {
    let text;
    try {
      text = report();
    } catch (e) {
      say(`Its progress could not be read. ${reasonOf(e)}`);
    }
    if (text) say(`After ${span((Date.now() - start) / 1000)}: ${text}`);
    // Ctrl-C skips the finally below, so the timer must also end by itself.
    silent = text ? 0 : silent + 1;
    if (silent > 30) clearInterval(timer);
  }, 10000);
  try {
    action();
  } finally {
    clearInterval(timer);
  }
}
// The shards' operations on the collection; null for a user who may not see them.
function operations(where) {
  if (!may("inprog")) return null;
  return db
    .getSiblingDB("admin")
    .aggregate([{$currentOp: {allUsers: true}}, {$match: {ns, ...where}}], {maxTimeMS: 5000})
    .toArray();
}
const UNSEEN = "A user with the role clusterMonitor would see how far it has got.";
// The collection's latest entry of a kind. The log has no index, so only its end is read.
function logged(what) {
  const newest = config.changelog.find().sort({$natural: -1}).limit(100).toArray();
  return newest.find((change) => change.ns === ns && change.what === what);
}
