schema_version: 1
name: docs
title: Documents
summary: Paperwork.
description: Paperwork and valves.
dependencies: [crm]
