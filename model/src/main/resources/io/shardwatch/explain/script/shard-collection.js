function shardCollection() {
  if (hasKey(key)) return;
  say("Sharding the collection.");
  admin({shardCollection: ns, key, collation: {locale: "simple"}});
  progress.done.push("sharded the collection");
}
