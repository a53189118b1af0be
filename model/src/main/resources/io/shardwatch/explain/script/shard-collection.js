function shardCollection() {
  if (hasKey(key)) return;
  print("Sharding the collection.");
  admin({shardCollection: ns, key, collation: {locale: "simple"}});
}
