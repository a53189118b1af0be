const TRANSITION = "resharding.coordinator.transition";
// MongoDB asks for twice the room of a copy.
function checkDiskForCopy(shards) {
  const targets = [...new Set(shards)];
  const each = (2 * sum(bytes().values())) / targets.length;
  checkDisk(new Map(targets.map((shard) => [shard, each])));
}
function copyReport() {
  const state = resharding({ns})?.state;
  if (!state) return;
  const recipients = operations({desc: /^Resharding/, bytesCopied: {$exists: true}});
  if (!recipients?.length) return `the copy is in its state "${state}". ${recipients ? "" : UNSEEN}`;
  const [copied, all] = ["bytesCopied", "approxBytesToCopy"].map((field) =>
    sum(recipients.map((one) => one[field] ?? 0)),
  );
  const left = Math.max(...recipients.map((one) => Number(one.remainingOperationTimeEstimatedSecs ?? -1)));
  return `the copy is in its state "${state}", with ${size(copied)} of about ${size(all)} copied, and ${left < 0 ? "no estimate yet of the time" : `about ${span(left)}`} left.`;
}
function awaitCopy() {
  if (!resharding({ns})) return;
  need(!dryRun, `A copy of ${ns} is running, so there is nothing to rehearse.`);
  say(`Waiting for the copy of ${ns} that is already running.`);
  reporting(copyReport, () => {
    while (resharding({ns})) sleep(1000);
  });
}
// A copy that has begun and failed is never started again unasked.
function copy(command, isCopied) {
  say(`That copies ${size(sum(bytes().values()))}, takes at least 5 minutes, and goes on if the shell is closed.`);
  const earlier = logged(TRANSITION)?._id;
  patiently(() => {
    try {
      reporting(copyReport, () => send(command));
    } catch (e) {
      if (logged(TRANSITION)?._id === earlier) throw e;
      awaitCopy();
      need(isCopied(), `The copy was aborted, and MongoDB has discarded it. ${reasonOf(e)}`);
    }
  });
  progress.done.push("copied the collection");
}
