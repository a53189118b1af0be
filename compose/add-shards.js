for (const name of ["shard0", "shard1", "shard2"]) {
  db.adminCommand({addShard: `${name}/${name}:27017`, name});
}
