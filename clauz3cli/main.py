"""Pick the subcommand, and import that one alone, so that the command starts fast."""

import argparse
import os
import sys
from importlib import import_module
from types import ModuleType

from clauz3cli.errors import CommandError
from clauz3cli.terminal import say
from prover.diagnostics import BadSetting, Blocked

# Each is a module here that offers add_arguments(parser) and run(args) -> exit code.
COMMANDS = {
    "tools": "List or search the tools and contracts that this token may use.",
    "check": "Have the service prove a program, without submitting it.",
    "run": "Submit a program, wait for the decision and print the outcome.",
    "status": "Show a request, or go on waiting for it.",
    "reply": "Answer a reviewer's question.",
    "cancel": "Withdraw a request.",
    "mcp": "Offer all of those to an agent, as an MCP server.",
    "agent-setup": "Write a coding agent's instructions and MCP entry into a project.",
    "prove": "Prove programs on this machine, without a service.",
    "layer": "Connect an MCP server or an HTTP API, start a layer of your own, or check one.",
    "audit": "Check an export of the audit log, offline.",
    "receipt": "Check a receipt and its outcome, offline.",
    "up": "Start the whole service on this machine.",
    "setup": "Create or upgrade the database, and make the keys.",
    "serve": "Run one part of the service.",
    "manage": "Run a Django management command.",
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="clauz3", description="Approve what an agent's program is proved to do."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            _module(name).add_arguments(subparser)
    args = parser.parse_args(argv)
    try:
        return int(_module(args.command).run(args))
    except (CommandError, BadSetting, Blocked) as error:
        say([f"clauz3: {error}"], sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `clauz3 prove ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush raises
        return 141


def _module(command: str) -> ModuleType:
    return import_module(f"clauz3cli.{command.replace('-', '_')}")
