shards: 4
duration: 365d
collections:
  - name: billing.invoices
    writes:
      # One large tenant, which grows from a third of the writes to half.
      - {rate: {0d: 10, 365d: 40}, bytes: 900, fields: {tenant: one-of acme, issuedAt: date, number: counter}}
      - {rate: {0d: 20, 365d: 40}, bytes: 900, fields: {tenant: between 1 2000, issuedAt: date, number: counter}}
    reads:
      - {rate: 200, fields: {tenant: between 1 2000}}
