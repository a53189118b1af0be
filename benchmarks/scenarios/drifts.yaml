name: growing-tenant
expect: {group: other_ramp, from: 15m, namespace: app.orders, cause: hot_key}
duration: 48m
collections:
  - name: app.orders
    key: '{k: "hashed"}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 45m: 55}, fields: {k: one-of 42}}
  - name: app.users
    key: '{_id: "hashed"}'
    writes:
      - {rate: 3, perShard: true}
---
name: drift-57-43
expect: {group: other_ramp, from: 1h, on: [2]}
duration: 10h
capacity: 560
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: {1h: 500, 9h: 570}, onShards: [0], wander: 0.01, fields: {k: between 0 99999999}}
      - {rate: {1h: 500, 9h: 430}, onShards: [1], wander: 0.01, fields: {k: between 0 99999999}}
---
name: all-grow-to-capacity
expect: {group: other_ramp, from: 1h, on: [2, 4]}
duration: 8h
capacity: 200
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: {1h: 100, 7h: 220}, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: weeks-of-growth-under-a-daily-cycle
expect: {group: other_ramp, from: 7d, on: [4]}
duration: 38d
capacity: 190
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: {0s: 30, 6h: 30, 9h: 100, 18h: 100, 22h: 30, repeat: 1d}, onShards: [-1], wander: 0.03, fields: {k: between 0 99999999}}
      - {rate: {7d: 0, 37d: 100}, onShards: [-1], wander: 0.03, fields: {k: between 0 99999999}}
---
name: ramp-on-a-busy-day
expect: {group: other_ramp, from: 82h, on: [4]}
duration: 86h
capacity: 180
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: {0s: 30, 6h: 30, 9h: 100, 18h: 100, 22h: 30, repeat: 1d}, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {82h: 0, 85h: 100}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: ramp-in-a-quiet-zone
expect: {group: other_ramp, from: 15m, on: [4], namespace: app.orders, cause: hot_range}
duration: 48m
zones: {busy: [0, 1], quiet: [2, 3]}
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 150, onShards: [0, 1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: 30, onShards: [2, 3], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 45m: 45}, onShards: [3], wander: 0.05, fields: {k: between 0 99999999}}
---
name: growing-unsharded
expect: {group: other_ramp, from: 15m, namespace: app.log, cause: unsharded_collection}
duration: 48m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
  - name: app.log
    writes:
      - {rate: {15m: 0, 45m: 55}}
---
# A nightly job of an hour grows by 4% of the line a day. The day's mean hardly moves.
name: creeping-daily-peak
expect: {group: other_ramp, from: 5d, on: [2, 4]}
duration: 14d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.03, fields: {k: between 0 99999999}}
      - {rate: {0s: 0, 2h: 0, 125m: 20, 175m: 20, 3h: 0, repeat: 1d}, week: [1, 1, 1, 1, 1, 1.4, 1.8, 2.2, 2.6, 3, 3.4, 3.8, 4.2, 4.6], onShards: [1], wander: 0.03, fields: {k: between 0 99999999}}
---
name: ramp-amid-bursts-and-outages
expect: {group: other_ramp, from: 4d, on: [4]}
duration: 103h
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.03, episodes: [{every: 5h, lasts: 14m, edges: 7m, times: 1.3}, {every: 3d, lasts: 20m, times: 0, together: true}], fields: {k: between 0 99999999}}
      - {rate: {96h: 0, 103h: 120}, onShards: [1], wander: 0.03, fields: {k: between 0 99999999}}
