"""Start Django in this process."""

import gc
import os

import django
from django.core.management import execute_from_command_line

from clauz3site.data import data_folder, prepare_data_folder


def _choose_settings() -> None:
    # Not setdefault: a shell that works on another Django project has its own value here.
    os.environ["DJANGO_SETTINGS_MODULE"] = "clauz3site.settings"
    # Likewise, Celery would prefer these to our settings.
    for name in "BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND", "LOADER":
        os.environ.pop(f"CELERY_{name}", None)
    # Layers know nothing of Django, and one may need to know where the service's own files are.
    os.environ["CLAUZ3_DATA"] = str(data_folder())


def start_django() -> None:
    _choose_settings()
    # What loads now lives to the end, so collecting it only slows the start and the exit.
    gc.disable()
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()
    gc.set_threshold(20_000)  # the ORM makes many objects, and few of them live to need this


def manage(arguments: list[str]) -> None:
    _choose_settings()
    prepare_data_folder()
    execute_from_command_line(["clauz3 manage", *arguments])
