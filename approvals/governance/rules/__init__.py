"""Rules, by which admins decide routine requests once."""
