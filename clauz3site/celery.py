from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

# Celery's Django fix-up reconnects to the database for every task and puts the working
# directory on sys.path. We want neither, and treat a task as Django treats a request.
app = Celery("clauz3", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@signals.task_prerun.connect
@signals.task_postrun.connect
def _drop_broken_connections(**_: Any) -> None:
    close_old_connections()


@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """Celery leaves the levels and handlers alone only if something listens here."""
