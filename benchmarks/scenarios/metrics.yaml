# The writes are even in number. One shard heats up in reads, written bytes or busy time.
name: reads-1h
expect: {group: other_ramp, from: 15m, metric: reads}
duration: 93m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
    reads:
      - {rate: 300, wander: 0.05}
      - {rate: {15m: 0, 90m: 375}, onShards: [1], wander: 0.05}
---
name: large-documents-1h
expect: {group: other_ramp, from: 15m, metric: write_bytes}
duration: 93m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, bytes: 20000, fields: {k: between 0 99999999}}
      - {rate: {15m: 0, 90m: 10}, onShards: [1], bytes: 100000, fields: {k: between 0 99999999}}
---
name: slowing-reads-1h
expect: {group: other_ramp, from: 15m, metric: busy_time}
duration: 93m
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
    reads:
      - {rate: 100, wander: 0.05, millis: 4}
      - {rate: 5, onShards: [1], millis: {15m: 0, 90m: 100}}
---
# Nothing is wrong from here on. Every read goes to every shard, and all grow together.
name: scatter-gather-reads
expect: {group: quiet, metric: reads}
duration: 12h
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
    reads:
      - {rate: {0h: 300, 12h: 1500}, wander: 0.1, millis: 2}
---
# About every 20 minutes, each shard has some seconds of reads that take very long.
name: stalls
expect: {group: quiet, metric: busy_time}
duration: 12h
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, fields: {k: between 0 99999999}}
    reads:
      - {rate: 150, wander: 0.1, millis: 3}
      - {rate: 0.1, millis: 1000, episodes: [{every: 20m, lasts: 15s, times: 100}]}
---
name: mixed-document-sizes
expect: {group: quiet, metric: write_bytes}
duration: 12h
countsOnly: true
collections:
  - name: app.orders
    key: '{k: 1}'
    writes:
      - {rate: 40, onShards: [-1], wander: 0.05, bytes: 10000, fields: {k: between 0 99999999}}
      - {rate: 1, onShards: [-1], wander: 0.1, bytes: 500000, fields: {k: between 0 99999999}}
