from celery.signals import task_prerun
from django.apps import AppConfig
from django.core.signals import request_started
from django.db.models.signals import post_migrate


class ApprovalsConfig(AppConfig):
    name = "approvals"

    def ready(self) -> None:
        from approvals.base import layers, roles
        from approvals.base.sql import triggers
        from approvals.web.accounts import attempts

        request_started.connect(layers.refresh)
        task_prerun.connect(layers.refresh)
        # After every migration, not inside one: SQLite drops a table's triggers when it alters it.
        post_migrate.connect(triggers.install, sender=self)
        post_migrate.connect(roles.create_groups, sender=self)
        post_migrate.connect(attempts.create_table, sender=self)
