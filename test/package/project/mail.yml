tables:
  users: users.csv
checks: [checks.sql]
alerts:
  channel: [{ email: data@example.com, smtp: "${SMTP_URL}" }]
