"""`clauz3 setup`: make a data folder and a database ready to serve. Safe to repeat."""

import argparse
import shlex
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError

from clauz3._loading import LayerError
from clauz3cli.errors import CommandError
from clauz3site.boot import start_django
from clauz3site.data import data_folder, prepare_data_folder, write_private
from clauz3site.demo import make_samples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--demo", action="store_true", help="also create an admin, a reviewer and an agent"
    )


def run(args: argparse.Namespace) -> int:
    prepare()
    if args.demo:
        print(prepare_demo())
    return 0


def load_service() -> None:
    """Start Django and load the layers, so that a mistake in either is one line, up front."""
    try:
        start_django()
        from approvals.base.layers import loaded

        loaded()
    except (ImproperlyConfigured, LayerError) as error:
        raise CommandError(str(error)) from error


def check_chat_urls() -> None:
    """Apart from the other settings, since only Apprise can tell, and it is slow to load."""
    from approvals.services.notifications import chat

    try:
        chat.check_urls()
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from error


def prepare() -> None:
    try:
        prepare_data_folder()
        load_service()
        check_chat_urls()
        from approvals.base.signing import create_key_if_missing

        create_key_if_missing()
        call_command("migrate", verbosity=0, interactive=False)
    except (OSError, ImproperlyConfigured) as error:
        raise CommandError(f"Cannot set up in {data_folder()}: {error}") from error
    except OperationalError as error:
        raise CommandError(f"Cannot use the database: {' '.join(str(error).split())}") from error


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
