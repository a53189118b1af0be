# A shop in which one incident is played to its end, and the next begins. The format is in
# docs/alert-quality.md. The demo goes live after `duration`.
shards: 4
duration: 60m
operator: {namespace: shop.orders, at: 33m, takes: 90s}
collections:
  # One merchant takes off.
  - name: shop.orders
    key: '{merchantId: 1}'
    storedMegabytes: 2000
    writes:
      - {rate: 100, wander: 0.02, fields: {merchantId: between 1 20000, status: one-of new paid sent, createdAt: date}}
      - {rate: {10m: 0.5, 32m: 72}, fields: {merchantId: one-of 12345, status: one-of new paid sent, createdAt: date}}
    reads:
      - {rate: 100, wander: 0.03, millis: 1.5, fields: {merchantId: between 1 20000}}
      - {rate: 20, wander: 0.03, millis: 2, fields: {merchantId: between 1 20000, status: one-of new}}
  # The key is sound, but a sale later heats a range of products.
  - name: shop.stock
    key: '{productId: 1}'
    storedMegabytes: 1200
    writes:
      - {rate: 20, operation: update, bytes: 120, fields: {productId: between 1 100000}}
      - {rate: {45m: 0, 85m: 85}, operation: update, bytes: 120, fields: {productId: between 30000 42000}}
    reads:
      - {rate: 60, wander: 0.03, millis: 0.6, fields: {productId: between 1 100000}}
  # Sharded on ObjectId, so every insert goes to the last chunk.
  - name: shop.clicks
    key: '{_id: 1}'
    storedMegabytes: 2000
    writes:
      - {rate: 3}
  # Eight carriers cannot be spread evenly.
  - name: shop.parcels
    key: '{carrier: 1}'
    storedMegabytes: 40
    writes:
      - {rate: 3, fields: {carrier: one-of air bike boat drone rail road truck van}}
  - name: shop.users
    key: '{_id: "hashed"}'
    storedMegabytes: 1500
    writes:
      - {rate: 15}
      - {rate: 15, operation: update, bytes: 60}
    reads:
      - {rate: 250, wander: 0.03, millis: 0.4, fields: {_id: object-id}}
