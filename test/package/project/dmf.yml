# A little of everything, for the tests of the interface and for scripts/check-package.mjs.
tables:
  users: users.csv
  loads: loads.csv
checks: [checks.sql]
pipelines:
  table: pipelines.csv
  data:
    users_load: { table: loads, event_time: happened_at, ingest_time: loaded_at }
dbt: { project: dbt }
alerts:
  channel: [{ webhook: "${WEBHOOK_URL}" }]
