"""`clauz3 setup`: make a data folder and a database ready to serve. Safe to repeat."""

import argparse
import logging
import pkgutil
import re
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django import db
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from clauz3._loading import LayerError
from clauz3cli.errors import CommandError
from clauz3site import outbound
from clauz3site.boot import start_django
from clauz3site.data import data_folder, prepare_data_folder, write_private
from clauz3site.demo import make_samples

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--demo", action="store_true", help="also create an admin, a reviewer and an agent"
    )


def run(args: argparse.Namespace) -> int:
    prepare()
    if args.demo:
        print(prepare_demo())
    return 0


@contextmanager
def in_one_line() -> Iterator[None]:
    """Report a fault in the settings, the layers, the files or the database with no traceback."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (ImproperlyConfigured, LayerError, OSError) as error:
        raise CommandError(str(error)) from error
    except db.Error as error:
        cause = re.sub(r"\nLINE \d+: .*\n *\^", "", str(error))  # Postgres quotes the statement
        raise CommandError(f"Cannot use the database: {' '.join(cause.split())}") from error


def load_service() -> None:
    """Start Django, and read now what would otherwise fail only when it is first used."""
    start_django()
    from approvals.base.layers import loaded
    from clauz3site.celery import app

    loaded()
    if settings.REDIS_URL:
        with outbound.reading("REDIS_URL", "redis://:password@host:6379/0"):
            database = app.connection_for_write().virtual_host  # this does not connect
            int((database or "").strip("/") or 0)


def require_migrations() -> None:
    """A database that is away passes: each part waits for it to come back."""
    from django.db.migrations.recorder import MigrationRecorder

    from approvals import migrations

    # By name, since to load the migrations would slow the start of every part.
    ours = {("approvals", each.name) for each in pkgutil.iter_modules(migrations.__path__)}
    with suppress(db.OperationalError), closing(db.connection):
        if ours - MigrationRecorder(db.connection).applied_migrations().keys():
            raise CommandError(
                "The database is not set up for this version. Run `clauz3 setup`, or check "
                f"DATABASE_URL if you did not mean {db.connection.settings_dict['NAME']}."
            )


def warn_of_likely_mistakes(needs_key: bool = True) -> None:
    """None is refused: a key may be lost for good, and Redis may come up after us."""
    from approvals.base.signing import why_unknown
    from approvals.models import Run
    from clauz3site.celery import app

    with suppress(db.OperationalError), closing(db.connection):
        last = Run.objects.order_by("pk").values_list("receipt__jws", flat=True).last()
        if needs_key and last and (why := why_unknown(last)):
            logger.warning("The latest run's receipt was %s", why)
    if settings.REDIS_URL:
        try:
            with app.connection_for_write() as redis:
                redis.ensure_connection(max_retries=0)
        except Exception as error:
            logger.warning("Nothing is proved or run until REDIS_URL can be reached: %s", error)


@in_one_line()
def prepare() -> None:
    prepare_data_folder()
    load_service()
    from approvals.base.signing import create_key_if_missing
    from approvals.services.notifications import chat

    chat.check_urls()  # apart from the other settings, since Apprise is slow to load
    create_key_if_missing()
    call_command("migrate", verbosity=0, interactive=False)
    warn_of_likely_mistakes()


@in_one_line()
def prepare_demo() -> str:
    """Create the demo's accounts, keeping secrets that still work. Returns what to print."""
    from approvals.base.errors import Conflict
    from approvals.services.demo import accounts

    make_samples(data_folder())
    people_file, agent_file = data_folder() / "people.env", data_folder() / "agent.env"
    try:
        people = accounts.ensure_people(_read_env(people_file))
    except Conflict as error:
        raise CommandError(str(error)) from error
    token = accounts.ensure_agent(_read_env(agent_file).get("CLAUZ3_TOKEN", ""))
    agent = {"CLAUZ3_APPROVAL_SERVICE": settings.PUBLIC_URL, "CLAUZ3_TOKEN": token}
    for path, values in (people_file, people), (agent_file, agent):
        write_private(path, "".join(f"{name}={value}\n" for name, value in values.items()))
    return (
        f"Sign in at {settings.PUBLIC_URL}/accounts/login/ as either of\n\n"
        f"    {people['REVIEWER']:<10}{people['REVIEWER_PASSWORD']}\n"
        f"    {people['ADMIN']:<10}{people['ADMIN_PASSWORD']}\n\n"
        "To act as the agent, paste this into another terminal:\n\n"
        f"    export CLAUZ3_APPROVAL_SERVICE={shlex.quote(settings.PUBLIC_URL)}\n"
        f"    export CLAUZ3_TOKEN={token}\n\n"
        f"The data folder has these as people.env and agent.env, and the outbox:\n\n"
        f"    {data_folder()}\n"
    )


def _read_env(path: Path) -> dict[str, str]:
    lines = path.read_text().splitlines() if path.exists() else []
    return dict(line.split("=", 1) for line in lines if "=" in line)
