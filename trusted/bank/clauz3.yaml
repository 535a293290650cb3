schema_version: 1
name: bank
title: Demo bank
summary: Reads balances and makes withdrawals in a demo ledger. No real money moves.
