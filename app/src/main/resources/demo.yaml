# A shop with one sound key and three faults. The format is in docs/alert-quality.md.
shards: 4
duration: 36m
collections:
  # One merchant takes off.
  - name: shop.orders
    key: '{merchantId: 1}'
    writes:
      - {rate: 160, wander: 0.02, fields: {merchantId: between 1 20000, status: one-of new paid sent, createdAt: date}}
      - {rate: {12m: 0, 36m: 90}, fields: {merchantId: one-of 12345, status: one-of new paid sent, createdAt: date}}
    reads:
      - {rate: 120, wander: 0.03, millis: 1.5}
      - {rate: {12m: 0, 36m: 60}, onShards: [2], millis: 1.5}
  # Sharded on ObjectId, so every insert goes to the last chunk.
  - name: shop.clicks
    key: '{_id: 1}'
    writes:
      - {rate: 4}
  # Eight carriers cannot be spread evenly.
  - name: shop.parcels
    key: '{carrier: 1}'
    writes:
      - {rate: 3, fields: {carrier: one-of air bike boat drone rail road truck van}}
  - name: shop.users
    key: '{_id: "hashed"}'
    writes:
      - {rate: 30}
      - {rate: 30, operation: update, bytes: 60}
    reads:
      - {rate: 250, wander: 0.03, millis: 0.4}
