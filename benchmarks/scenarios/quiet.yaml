name: wander-10
expect: {group: quiet}
duration: 7d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.1, fields: {k: between 0 99999999}}
---
name: wander-10-quick
expect: {group: quiet}
duration: 7d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.1, wanderTime: 1m, fields: {k: between 0 99999999}}
---
name: wander-10-slow
expect: {group: quiet}
duration: 7d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.1, wanderTime: 10m, fields: {k: between 0 99999999}}
---
# The first hours, when little is known of the usual wander.
name: wander-10-from-cold
expect: {group: quiet}
duration: 2h
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.1, fields: {k: between 0 99999999}}
---
name: steady-skew
expect: {group: quiet}
duration: 3d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: 40, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: skew-arrives-and-stays
expect: {group: quiet}
duration: 3h
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {1h: 0, 3601s: 40}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: all-grow-together
expect: {group: quiet}
duration: 3d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: {1h: 5, 2h: 100, 3d: 1000}, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: daily-cycle
expect: {group: quiet}
duration: 4d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: {0s: 20, 6h: 20, 9h: 200, 18h: 200, 22h: 20, repeat: 1d}, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
---
# Counted from the third day, once the pattern is known.
name: daily-cycle-under-capacity
expect: {group: quiet, from: 2d}
duration: 6d
capacity: 280
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: {0s: 20, 6h: 20, 9h: 200, 18h: 200, 22h: 20, repeat: 1d}, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: one-shard-has-its-own-day
expect: {group: quiet, from: 2d}
duration: 6d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {0s: 0, 6h: 0, 9h: 45, 18h: 45, 22h: 0, repeat: 1d}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: busy-zone-beside-a-quiet-one
expect: {group: quiet, on: [4]}
duration: 3d
zones: {busy: [0, 1], quiet: [2, 3]}
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 500, onShards: [0, 1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: 60, onShards: [2, 3], wander: 0.05, fields: {k: between 0 99999999}}
---
name: bursts
expect: {group: quiet}
duration: 3d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {0s: 0, 30s: 0, 31s: 600, 50s: 600, 51s: 0, repeat: 430s}, onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: ttl-delete-bursts
expect: {group: quiet}
duration: 1d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {0s: 0, 1s: 600, 9s: 600, 10s: 0, repeat: 60s}, onShards: [-1], wander: 0.05, operation: delete, fields: {k: between 0 99999999}}
      - {rate: {0s: 0, 1s: 150, 9s: 150, 10s: 0, repeat: 60s}, onShards: [1], wander: 0.05, operation: delete, fields: {k: between 0 99999999}}
---
name: near-idle-night
expect: {group: quiet}
duration: 4d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: {0s: 0.3, 6h: 0.3, 9h: 120, 18h: 120, 22h: 0.3, repeat: 1d}, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: 3, onShards: [0], wander: 0.2, fields: {k: between 0 99999999}}
---
# A new value passes a tenth of the limit long before its first document expires.
name: value-levels-off-under-a-ttl
expect: {group: quiet, on: [4]}
duration: 3h
collections:
  - name: app.sessions
    key: '{k: "hashed"}'
    writes:
      - {rate: 20, bytes: 8000, fields: {k: between 0 99999999}}
      - {rate: 20, operation: delete, fields: {k: between 0 99999999, _id: expired-id 90m}}
      - {rate: 1.5, bytes: 8000, fields: {k: one-of 42}}
      - {rate: {90m: 0, 5401s: 1.5}, operation: delete, fields: {k: one-of 42, _id: expired-id 90m}}
---
name: hashed-object-ids
expect: {group: quiet}
duration: 1h
collections:
  - name: app.users
    key: '{_id: "hashed"}'
    writes:
      - {rate: 15, perShard: true, wander: 0.05}
---
name: small-tenants-in-time-order
expect: {group: quiet}
duration: 1h
collections:
  - name: app.events
    key: '{t: 1, at: 1}'
    writes:
      - {rate: 15, perShard: true, wander: 0.05, fields: {t: between 0 499, at: date}}
---
name: big-tenant-already-split
expect: {group: quiet}
duration: 1h
collections:
  - name: app.events
    key: '{t: 1, _id: "hashed"}'
    writes:
      - {rate: 30, perShard: true, wander: 0.05, fields: {t: one-of 1 2 3 3 3 3 3 3 3 4}}
---
# It fills over a few hours, and becomes a peer after a day.
name: new-empty-shard
expect: {group: quiet, on: [2, 4]}
duration: 30h
addShardAt: 1h
migrateEvery: 20m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    chunksPerShard: 10
    writes:
      - {rate: 30, perShard: true, fields: {k: between 0 99999999}}
---
name: balancer-migrations
expect: {group: quiet, on: [2, 4]}
duration: 1h
migrateEvery: 30s
collections:
  - name: app.orders
    key: '{k: 1}'
    chunksPerShard: 12
    writes:
      - {rate: 60, perShard: true, fields: {k: between 0 99999999}}
---
# Its weekends are quiet, and one shard is the busiest then. Counted once a week has been seen.
name: weekly-cycle-under-capacity
expect: {group: quiet, from: 8d, on: [4]}
duration: 23d
capacity: 280
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: {0s: 60, 6h: 60, 9h: 200, 18h: 200, 22h: 60, repeat: 1d}, week: [1, 1, 1, 1, 0.9, 0.5, 0.4], onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
      - {rate: {0s: 0, 10h: 0, 14h: 40, 20h: 0, repeat: 1d}, week: [0, 0, 0, 0, 0, 1, 1], onShards: [1], wander: 0.05, fields: {k: between 0 99999999}}
---
name: bursts-of-minutes
expect: {group: quiet, from: 2d, on: [2, 4]}
duration: 7d
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.03, episodes: [{every: 5h, lasts: 14m, edges: 7m, times: 1.55}], fields: {k: between 0 99999999}}
---
name: nightly-batch-job
expect: {group: quiet, from: 2d, on: [2, 4]}
duration: 7d
capacity: 280
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.03, episodes: [{every: 1d, at: 1h, late: 1h, lasts: 2h, edges: 30m, times: 2.3, together: true}], fields: {k: between 0 99999999}}
---
# Load drains away, and takes its time to come back.
name: outages
expect: {group: quiet, from: 2d, on: [2, 4]}
duration: 7d
capacity: 130
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 100, onShards: [-1], wander: 0.03, episodes: [{every: 2d, lasts: 2h, edges: 40m, times: 0, together: true}], fields: {k: between 0 99999999}}
