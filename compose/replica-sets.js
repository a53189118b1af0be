for (const name of ["config", "shard0", "shard1", "shard2"]) {
  const admin = new Mongo(`mongodb://${name}:27017/?directConnection=true`).getDB("admin");
  if (!admin.hello().setName) {
    admin.runCommand({replSetInitiate: {_id: name, members: [{_id: 0, host: `${name}:27017`}]}});
  }
  while (!admin.hello().isWritablePrimary) sleep(500);
}
