name: step
expect: {group: step, from: 5m, namespace: app.orders, cause: hot_range}
duration: 10m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {5m: 0, 301s: 70}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: two-hot-shards
expect: {group: step, from: 5m, namespace: app.orders, cause: hot_range, on: [4, 40]}
duration: 10m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {5m: 0, 301s: 250}, onShards: [1, 2], wander: 0.05, fields: {k: between 0 99999999}}
---
name: hot-in-a-quiet-zone
expect: {group: step, from: 5m, namespace: app.orders, cause: hot_range, on: [4]}
duration: 10m
zones: {busy: [0, 1], quiet: [2, 3]}
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 200, onShards: [0, 1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: 30, onShards: [2, 3], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {5m: 0, 301s: 60}, onShards: [3], wander: 0.05, fields: {k: between 0 99999999}}
---
# The data stays even, and 90% of the updates go to one shard.
name: updates-on-one-shard
expect: {group: step, from: 5m, namespace: app.orders, cause: hot_range}
duration: 10m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {5m: 0, 301s: 180}, onShards: [1], wander: 0.05, operation: update, fields: {k: between 0 99999999}}
      - {rate: {5m: 0, 301s: 20}, operation: update, fields: {k: between 0 99999999}}
---
name: hot-document
expect: {group: step, from: 5m, namespace: app.orders, cause: hot_key}
duration: 10m
collections:
  - name: app.orders
    key: '{_id: "hashed"}'
    writes:
      - {rate: 40, perShard: true}
      - {rate: {5m: 0, 301s: 80}, operation: update, fields: {_id: one-of counter}}
---
name: hot-unsharded
expect: {group: step, from: 5m, namespace: app.log, cause: unsharded_collection}
duration: 10m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
  - name: app.log
    writes:
      - {rate: {5m: 0, 301s: 80}}
---
name: bulk-load-into-one-chunk
expect: {group: step, from: 5m, namespace: app.import, cause: hot_range}
duration: 10m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
  - name: app.import
    key: '{k: 1}'
    writes:
      - {rate: {5m: 0, 301s: 120}, onShards: [0], wander: 0, fields: {k: between 0 99999999}}
---
name: rising-key-heats-a-shard
expect: {group: step, from: 5m, namespace: app.events, cause: monotonic_key}
duration: 10m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
  - name: app.events
    key: '{_id: 1}'
    writes:
      - {rate: {5m: 0, 301s: 80}}
---
name: big-tenant-edge-heats-a-shard
expect: {group: step, from: 5m, namespace: app.events, cause: monotonic_key}
duration: 10m
collections:
  - name: app.events
    key: '{t: 1, at: 1}'
    writes:
      - {rate: 40, perShard: true, fields: {t: between 0 9999, at: date}}
      - {rate: {5m: 0, 301s: 80}, fields: {t: one-of 77, at: date}}
---
name: five-statuses-heat-a-shard
expect: {group: step, from: 5m, namespace: app.jobs, cause: low_cardinality, on: [40]}
duration: 10m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
  - name: app.jobs
    key: '{s: 1}'
    writes:
      - {rate: {5m: 0, 301s: 400}, fields: {s: one-of new paid packed sent done}}
