// One merchant takes most of the orders, and clicks are sharded on a rising key.
const shop = db.getSiblingDB("demoshop");
if (!db.getSiblingDB("config").collections.findOne({_id: "demoshop.clicks"})) {
  sh.shardCollection("demoshop.orders", {merchantId: 1});
  for (const shard of [1, 2]) sh.splitAt("demoshop.orders", {merchantId: 1000 * shard});
  for (const shard of [0, 1, 2]) sh.moveChunk("demoshop.orders", {merchantId: 1000 * shard}, `shard${shard}`);
  sh.shardCollection("demoshop.clicks", {_id: 1});
  // The load never ends, so its documents must.
  for (const name of ["orders", "clicks"]) shop[name].createIndex({at: 1}, {expireAfterSeconds: 3600});
}
while (true) {
  const next = Date.now() + 1000;
  const merchant = () => (Math.random() < 0.7 ? 1500 : Math.floor(3000 * Math.random()));
  shop.orders.insertMany(Array.from({length: 150}, () => ({merchantId: merchant(), at: new Date()})));
  shop.clicks.insertMany(Array.from({length: 15}, () => ({at: new Date()})));
  sleep(Math.max(0, next - Date.now()));
}
