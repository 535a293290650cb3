schema_version: 1
name: files
title: Files
summary: Reads, lists, writes, copies and deletes files beneath one folder.
enabled_by: [CLAUZ3_FILES_ROOT]
