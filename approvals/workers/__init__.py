"""The Celery tasks, the journal of a run, and the sweeper."""
