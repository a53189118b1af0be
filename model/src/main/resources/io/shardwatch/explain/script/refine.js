function refine() {
  if (hasKey(key)) return;
  print("Refining the shard key.");
  admin({refineCollectionShardKey: ns, key});
}
