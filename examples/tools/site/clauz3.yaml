schema_version: 1
name: site
title: Web sites
summary: Takes a site down for maintenance, publishes to it, and brings it back.
enabled_by: [SITES_FOLDER]
