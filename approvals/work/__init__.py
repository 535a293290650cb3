"""What workers do: Celery tasks, the journal of a run, and the sweeper."""
