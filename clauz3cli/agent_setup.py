"""`clauz3 agent-setup`: tell a project's coding agent about the service. No token is written."""

import argparse
import codecs
import json
import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from clauz3cli.errors import CommandError
from clauz3cli.terminal import say

_BEGIN, _END = "<!-- clauz3: begin -->", "<!-- clauz3: end -->"
_USUAL_FILES = ("AGENTS.md", "CLAUDE.md")
_INSTRUCTIONS = """## Acting through clauz3

To send mail, move money, or use any other tool that `clauz3 tools` lists, write a short Python
program with guarantees about its side effects. The service proves them, a person or a rule
approves, and the program runs once. Use the `clauz3` MCP server, or these commands:

1. `clauz3 tools --guide --brief` lists the tools and contracts, and says how to write a program.
   If there are many, search with `clauz3 tools WORDS`, and read one with `clauz3 tools --show ID`.
2. `clauz3 check FILE` proves it and bothers nobody. Add the guarantees that it suggests.
   Exit code 0 means that it can be submitted: its verdict is `proved` or `bounded`.
3. `clauz3 run FILE --intent "why" --wait 60` submits it. Exit code 0 means that it ran, and 3
   that it is still open: go on with `clauz3 status ID --wait 60`, and never submit it again.
4. Answer a question with `clauz3 reply ID "text"`, or revise with `clauz3 run FILE --parent ID`.

After a rejection, do not reach the same end another way. A run that succeeded can still list calls
that failed. One that stopped keeps what it did: go on with `clauz3 run FILE --resumes ID`, which
skips the changes that are done. If a call's outcome is unknown, a person must first record whether
it happened. The token is in `CLAUZ3_TOKEN`: never print it or write it down."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", type=Path, default=Path(), help="by default, here")
    parser.add_argument(
        "--instructions",
        metavar="FILE",
        help=f"by default, whichever of {' and '.join(_USUAL_FILES)} exist",
    )
    parser.add_argument("--mcp-file", metavar="FILE", default=".mcp.json", help="(%(default)s)")


def run(args: argparse.Namespace) -> int:
    if not args.project.is_dir():
        raise CommandError(f"There is no folder {args.project}.")
    found = [name for name in _USUAL_FILES if (args.project / name).exists()]
    names = [args.instructions] if args.instructions else found or _USUAL_FILES[:1]
    edits: dict[Path, Callable[[str], str]] = {
        args.project / name: _with_instructions for name in names
    }
    if (mcp_file := args.project / args.mcp_file) in edits:
        raise CommandError("The instructions and the MCP entry need a file each.")
    edits[mcp_file] = partial(_with_server, folder=mcp_file.absolute().parent.name)
    try:
        # All are worked out before any is written, so that a refusal changes nothing.
        new = {path: _edited(path, edit) for path, edit in edits.items()}
        for path, content in new.items():
            same = path.exists() and path.read_bytes() == content
            if not same:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            say([f"{path} is up to date." if same else f"Wrote {path}."])
    except OSError as error:
        raise CommandError(f"Cannot use {error.filename}: {error.strerror}.") from error
    say(["Start the agent with CLAUZ3_APPROVAL_SERVICE and CLAUZ3_TOKEN in its environment."])
    return 0


def _edited(path: Path, edit: Callable[[str], str]) -> bytes:
    """In the file's own encoding and line ends."""
    old = path.read_bytes() if path.exists() else b""
    marks = {
        codecs.BOM_UTF8: "utf-8-sig",
        codecs.BOM_UTF16_LE: "utf-16",
        codecs.BOM_UTF16_BE: "utf-16",
    }
    encoding = next((name for mark, name in marks.items() if old.startswith(mark)), "utf-8")
    try:
        text = old.decode(encoding, "surrogateescape")
        crlf = text.count("\r\n") == text.count("\n") > 0
        new = edit(text.replace("\r\n", "\n") if crlf else text)
        return (new.replace("\n", "\r\n") if crlf else new).encode(encoding, "surrogateescape")
    except (ValueError, RecursionError) as error:
        raise CommandError(f"Nothing was changed, because of {path}: {error}") from error


def _with_instructions(text: str) -> str:
    ours = f"{_BEGIN}\n{_INSTRUCTIONS}\n{_END}"
    if _BEGIN not in text and _END not in text:
        return text + "\n" * (bool(text) + (text[-1:] not in "\n")) + ours + "\n"
    if (text.count(_BEGIN), text.count(_END)) != (1, 1) or text.index(_END) < text.index(_BEGIN):
        raise ValueError(f"it should have one {_BEGIN} and then one {_END}")
    return text.partition(_BEGIN)[0] + ours + text.partition(_END)[2]


def _with_server(text: str, folder: str) -> str:
    """The file's folder, or its shape, tells which editor reads it."""
    try:
        config = json.loads(text) if text.strip() else {}
    except ValueError as error:
        raise ValueError(f"it is not plain JSON, without comments ({error})") from error
    is_vs_code = folder == ".vscode" or (isinstance(config, dict) and "servers" in config)
    key = "servers" if is_vs_code else "mcpServers"
    if not isinstance(config, dict) or not isinstance(config.setdefault(key, {}), dict):
        raise ValueError(f"it should be an object, with its servers under `{key}`")
    env = _references("env:" if is_vs_code or folder == ".cursor" else "")
    match config[key].get("clauz3"):
        case None:
            config[key]["clauz3"] = {"command": _command(), "args": ["mcp"], "env": env}
        case {"env": found} if found == _references("") != env:  # which this editor cannot read
            config[key]["clauz3"]["env"] = env
        case _:
            return text
    indent = re.search(r"^[ \t]+", text, re.MULTILINE)
    return json.dumps(config, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"


def _references(prefix: str) -> dict[str, str]:
    return {name: f"${{{prefix}{name}}}" for name in ("CLAUZ3_APPROVAL_SERVICE", "CLAUZ3_TOKEN")}


def _command() -> str:
    installed = Path(sys.executable).with_name("clauz3")
    return "clauz3" if shutil.which("clauz3") or not installed.exists() else str(installed)
