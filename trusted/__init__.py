"""The layers that we ship. Programs address `trusted/email` as `tools.email.trusted`."""
