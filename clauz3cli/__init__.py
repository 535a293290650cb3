"""The `clauz3` command. Each module imports only what its subcommand needs."""
