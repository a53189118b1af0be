# One shard gains load until it has twice its peers' rate, after the time in the name.
name: linear-20m
expect: {group: linear, from: 15m, namespace: app.orders, cause: hot_range}
duration: 43m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 40m: 50}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: linear-1h
expect: {group: linear, from: 15m}
duration: 93m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 90m: 50}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: linear-1h-steady
expect: {group: linear, from: 15m}
duration: 93m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 90m: 50}, onShards: [1], wander: 0, fields: {k: between 0 99999999}}
---
name: linear-6h
expect: {group: linear, from: 15m}
duration: 468m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 465m: 50}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: linear-3d
expect: {group: linear, from: 15m}
duration: 5418m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 5415m: 50}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: exponential-20m
expect: {group: exponential, from: 15m, namespace: app.orders, cause: hot_range}
duration: 43m
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 40m: 87, growth: 42}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: exponential-4h
expect: {group: exponential, from: 15m}
duration: 318m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 315m: 87, growth: 42}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: exponential-3d
expect: {group: exponential, from: 15m}
duration: 5418m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 5415m: 87, growth: 42}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
# A small tenant grows beside a larger one that swings, and the shard's total hides it for long.
name: tenant-beside-a-noisy-neighbour
expect: {group: other_ramp, from: 1h, on: [4], namespace: app.orders, cause: hot_tenant}
duration: 150m
collections:
  - name: app.orders
    key: '{t: 1, k: 1}'
    writes:
      - {rate: 140, fields: {t: between 0 99999, k: between 0 99999999}}
      - {rate: 8, wander: 0.5, fields: {t: one-of 30001, k: between 0 99999999}}
      - {rate: {1h: 2, 150m: 47}, fields: {t: one-of 30002, k: between 0 99999999}}
