schema_version: 1
name: email
title: Email
summary: Sends plain-text email, to one recipient at a time.
enabled_by: [CLAUZ3_SMTP_HOST, CLAUZ3_OUTBOX]
secrets: [CLAUZ3_SMTP_USER, CLAUZ3_SMTP_PASSWORD]
