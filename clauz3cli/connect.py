"""`clauz3 layer connect`: write a layer for an MCP server or an HTTP API."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from clauz3cli.errors import CommandError
from clauz3cli.terminal import say

if TYPE_CHECKING:
    from connectors.connecting.layer import Connected


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME")
    add("--mcp", metavar="COMMAND_OR_URL", help="an MCP server, over stdio or Streamable HTTP")
    add("--openapi", metavar="FILE_OR_URL", help="an OpenAPI or Swagger document, JSON or YAML")
    add("--base-url", metavar="URL", help="where the API is, in place of what the document says")
    add("--secret", action="append", metavar="VAR", help="a variable to give to the command")
    add("--header", action="append", metavar="'Name: text ${VAR}'", help="sent with each request")
    add("--only", action="append", metavar="GLOB", help="connect only tools with such names")
    add("--sign", action="store_true", help="sign each call, so the API can check who sent it")
    add("--update", action="store_true", help="pin today's definitions, and keep your marks")


def run(folder: Path, args: argparse.Namespace) -> int:
    from clauz3._declarations.servers import NotReady
    from connectors.connecting.layer import connect
    from connectors.errors import Unusable

    headers = (each.partition(":") for each in args.header or ())
    options = {
        "mcp": args.mcp,
        "openapi": args.openapi,
        "base_url": args.base_url,
        "headers": {name.strip(): text.strip() for name, _, text in headers},
        "secrets": args.secret,
        "only": args.only,
        "sign": args.sign,
    }
    try:
        done = connect(folder, {key: each for key, each in options.items() if each}, args.update)
    except (Unusable, NotReady) as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(f"Cannot use {error.filename}: {error.strerror}.") from None
    say(_report(folder, done, args.update))
    return 0


def _report(folder: Path, done: "Connected", update: bool) -> list[str]:
    from connectors.connecting.shapes import one_line

    lines = done.changes or ["No definition has changed."] * update
    width = max((len(tool.name) for tool in done.to_confirm), default=0)
    for tool in done.to_confirm:
        effect = "read-only" if tool.read_only else tool.reversibility
        lines.append(f"  {tool.name:<{min(width, 40)}}  {effect:<12}  {tool.title}")
    remarks = [f"Note: {each}" for each in done.reading.notes]
    remarks += [f"Skipped {name}: {why}" for name, why in done.reading.skipped]
    lines += [one_line(done.source.hide(each), 400) for each in remarks]
    count, skipped = len(done.tools), len(done.reading.skipped)
    lines.append(
        f"Wrote {folder}: {count:,} tool{'s' * (count != 1)}"
        + f", {skipped:,} skipped" * bool(skipped)
        + (
            "."
            if done.source.command
            else f". Calls go to {done.source.base_url or done.source.mcp}"
        )
    )
    if done.to_confirm:
        lines.append(
            f"The marks above are only proposed. Confirm them in {folder}/trusted/marks.yaml"
        )
    if not update:
        needs = f", with {', '.join(done.source.variables)} set" * bool(done.source.variables)
        lines.append(
            f"Then add {folder.absolute()} to CLAUZ3_LAYERS, and start the service{needs}."
        )
    return lines
