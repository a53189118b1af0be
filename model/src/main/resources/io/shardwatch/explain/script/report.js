// What this run has done. "unsafe" is set while the cluster should not be left as it is.
const progress = {step: 0, changed: false, done: [], pieces: 0, bytes: 0, unsafe: ""};
function say(text) {
  const step = progress.step ? ` Step ${progress.step} of ${steps}.` : "";
  print(`${new Date().toISOString().slice(11, 19)} UTC${step} ${text}`);
}
function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toPrecision(3))} ${["B", "KB", "MB", "GB", "TB"][power]}`;
}
function span(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
const reasonOf = (e) => (e.codeName ? `${e.codeName}: ${e.message}` : e.message);
function finish() {
  progress.step = 0;
  if (dryRun) return say("The dry run has ended, and has changed nothing. Set dryRun to false for the real one.");
  need(hasKey(key), `${ns} does not have the planned shard key.`);
  for (const [shard, held] of bytes()) say(`${shard} holds ${size(held)}.`);
  if (key && !patiently(() => db.adminCommand({balancerCollectionStatus: ns})).balancerCompliant)
    say("Warning: the balancer, if it is on, will still move ranges.");
  say(`Done: ${ns}`);
}
function safety() {
  if (progress.unsafe) return `This is NOT safe to leave: ${progress.unsafe}`;
  if (resharding({ns}))
    return `A copy of ${ns} is still running, and goes on without this shell. That is safe to leave.`;
  const keyState = !hasKey(key)
    ? " The collection still has its old key."
    : hasKey(before.key)
      ? ""
      : " The new key stays.";
  return `This is safe to leave, since data moves whole or not at all, but the load is not yet spread as planned.${keyState}`;
}
function explainStop(cause) {
  say(`Stopped. ${reasonOf(cause)}`);
  progress.step = 0;
  if (progress.pieces)
    progress.done.push(`moved ${progress.pieces} piece${progress.pieces > 1 ? "s" : ""} (${size(progress.bytes)})`);
  if (progress.changed || progress.unsafe) {
    say(`This run has ${progress.done.join(", and ") || "finished no step"}.`);
    try {
      say(safety());
    } catch (e) {
      say(`Whether this is safe to leave is not known, as the cluster does not answer. ${reasonOf(e)}`);
    }
  } else {
    say("This run has changed nothing, so it leaves the cluster as safe as it found it.");
  }
  say(
    `Next: mend the cause and run the script again, which goes on from here. Or give the plan up, with shardwatch plan ${/^\w[\w.-]*$/.test(ns) ? ns : "NAMESPACE"} --abandon.`,
  );
}
// The last error gives mongosh --file its failing exit status.
function run(plan) {
  try {
    plan();
  } catch (e) {
    explainStop(e);
    throw new Error(`The plan for ${ns} is not finished.`);
  }
}
