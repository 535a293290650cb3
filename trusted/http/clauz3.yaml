schema_version: 1
name: http
title: HTTP
summary: Makes web requests to the hosts that the operator allows.
enabled_by: [CLAUZ3_HTTP_HOSTS]
secrets: [CLAUZ3_HTTP_HEADERS]
