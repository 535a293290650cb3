schema_version: 1
name: db
title: Database
summary: Reads typed rows from the tables that the operator declares.
enabled_by: [CLAUZ3_DB_URL]
secrets: [CLAUZ3_DB_PASSWORD]
