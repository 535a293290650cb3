"""What every other part uses: the audit log, roles, the catalogue, leases and errors."""
