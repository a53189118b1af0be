name: dates
expect: {group: key, alert: monotonic_key}
duration: 10m
collections:
  - name: app.events
    key: '{k: 1}'
    writes:
      - {rate: 10, fields: {k: date}}
---
name: object-ids
expect: {group: key, alert: monotonic_key}
duration: 10m
collections:
  - name: app.events
    key: '{k: 1}'
    writes:
      - {rate: 10, fields: {k: object-id}}
---
name: counter
expect: {group: key, alert: monotonic_key}
duration: 10m
collections:
  - name: app.events
    key: '{k: 1}'
    writes:
      - {rate: 10, fields: {k: counter}}
---
name: countdown
expect: {group: key, alert: monotonic_key}
duration: 10m
collections:
  - name: app.events
    key: '{k: 1}'
    writes:
      - {rate: 10, fields: {k: countdown}}
---
name: text-timestamps
expect: {group: key, alert: monotonic_key}
duration: 10m
collections:
  - name: app.events
    key: '{k: 1}'
    writes:
      - {rate: 10, fields: {k: text-time}}
---
name: skewed-clocks
expect: {group: key, alert: monotonic_key}
duration: 10m
collections:
  - name: app.events
    key: '{k: 1}'
    writes:
      - {rate: 10, fields: {k: date 45s}}
---
name: shared-parent-id
expect: {group: key, alert: monotonic_key}
duration: 10m
collections:
  - name: app.events
    key: '{k: 1}'
    writes:
      - {rate: 10, fields: {k: counter 100}}
---
name: big-tenant-in-time-order
expect: {group: key, alert: monotonic_key}
duration: 10m
collections:
  - name: app.events
    key: '{t: 1, at: 1}'
    writes:
      - {rate: 5, fields: {t: between 0 999, at: date}}
      - {rate: 5, fields: {t: one-of 77, at: date}}
---
name: five-statuses
expect: {group: key, alert: low_cardinality}
duration: 10m
collections:
  - name: app.events
    key: '{s: 1}'
    writes:
      - {rate: 10, fields: {s: one-of new paid packed sent done}}
---
name: often-missing
expect: {group: key, alert: hot_key}
duration: 10m
collections:
  - name: app.events
    key: '{k: "hashed"}'
    writes:
      - {rate: 5, fields: {k: between 0 99999999}}
      - {rate: 5, fields: {k: missing}}
---
# It reaches a tenth of 256 MB after 47 minutes, and all of it after 8 hours.
name: one-user-grows
expect: {group: jumbo, alert: jumbo_forecast}
duration: 90m
collections:
  - name: app.files
    key: '{k: "hashed"}'
    writes:
      - {rate: 60, bytes: 8000, fields: {k: between 0 99999999}}
      - {rate: 1.2, bytes: 8000, fields: {k: one-of 42}}
