"""Rules, which approve or deny routine requests automatically."""
