schema_version: 1
name: email
title: Email
summary: Sends plain-text email, to one recipient at a time.
