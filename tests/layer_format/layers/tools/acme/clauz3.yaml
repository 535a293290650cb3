schema_version: 1
kind: package
name: acme
title: Acme
