function refine() {
  if (hasKey(key)) return;
  say("Refining the shard key.");
  admin({refineCollectionShardKey: ns, key});
  progress.done.push("refined the shard key");
}
