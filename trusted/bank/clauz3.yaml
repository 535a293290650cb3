schema_version: 1
name: bank
title: Demo bank
summary: Reads balances and invoices, withdraws and pays, in a demo ledger.
enabled_by: [CLAUZ3_LEDGER]
