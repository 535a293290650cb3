"""Makes or updates a connected layer. Nothing is written until all of it is known to load."""

import json
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import anyio

from clauz3._layers.tools import Tool
from clauz3._loading import LayerError, load
from connectors import documents
from connectors.calling import replies, web
from connectors.calling.http_requests import Request
from connectors.connecting import definitions, openapi, shapes, updating
from connectors.connecting.definitions import Reading
from connectors.connecting.effects_file import effects_file
from connectors.connection import CONNECTION, MARKS, PINNED, project_of
from connectors.errors import Unusable
from connectors.source import Source, is_url, origin_of

_MANIFEST = "clauz3.yaml"
_MOST_DOCUMENT_BYTES = 128 * 2**20
_MOST_REDIRECTS = 5


@dataclass(frozen=True)
class Connected:
    source: Source
    reading: Reading
    tools: list[Tool]
    to_confirm: list[Tool]  # those whose marks are new, or in doubt
    changes: list[str]


def connect(folder: Path, options: dict[str, Any], update: bool) -> Connected:
    """`options` are the given fields of a Source. Raises Unusable, NotReady or OSError."""
    if folder.exists() and not update:
        raise Unusable(f"{folder} exists. Give --update to bring it up to date.")
    if update and not (folder / "trusted" / CONNECTION).exists():
        raise Unusable(f"{folder} is not a connected layer, so there is nothing to update.")
    stored, old = _stored(folder / "trusted" / CONNECTION), _stored(folder / "trusted" / PINNED)
    source = Source.from_data(_inherited(stored, options) | options)
    _refuse_secrets(source, source.as_data(), "An option")
    source, reading = _read_mcp(source, folder) if source.mcp else _read_openapi(source)
    if not reading.definitions:
        reasons = (f" {name}: {why}." for name, why in reading.skipped)
        raise Unusable(shapes.one_line(f"No tool can be connected.{next(reasons, '')}", 400))
    _refuse_secrets(source, [source.base_url, reading.definitions], "What the server offers")

    marks_path = folder / "trusted" / MARKS
    content = marks_path.read_bytes() if marks_path.exists() else None
    marked = documents.mapping_in(content, MARKS) if content else {}
    marks, doubtful = updating.marks_file(content, old, reading.definitions)
    files = {
        f"trusted/{MARKS}": marks,
        f"trusted/{PINNED}": (json.dumps(reading.definitions, indent=1) + "\n").encode(),
        "trusted/effects.py": effects_file(reading.definitions).encode(),
        f"trusted/{CONNECTION}": documents.yaml_text(source.as_data()).encode(),
        _MANIFEST: _manifest(folder, source),
    }
    tools = _write(folder, files)
    confirmed = (marked.keys() & old.keys()) - set(doubtful)
    to_confirm = [tool for tool in tools if tool.name not in confirmed]
    changes = updating.changes(old, reading.definitions) if update else []
    changes += [f"Check the mark of {name}: it no longer looks read-only" for name in doubtful]
    return Connected(source, reading, tools, to_confirm, changes)


def _refuse_secrets(source: Source, data: Any, holder: str) -> None:
    if source.hide(data) != data:
        names = " or ".join(source.variables)
        raise Unusable(f"{holder} holds the value of {names}, which must not be written to a file.")


def _stored(path: Path) -> dict[str, Any]:
    return documents.mapping_in(path.read_bytes(), str(path)) if path.exists() else {}


def _inherited(stored: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """An update keeps the options that are not given again, unless the sort of server changes."""

    def sort(data: dict[str, Any]) -> tuple[bool, bool]:
        return "openapi" in data, is_url(str(data.get("mcp")))

    return {} if options.keys() & {"mcp", "openapi"} and sort(stored) != sort(options) else stored


def _read_mcp(source: Source, folder: Path) -> tuple[Source, Reading]:
    from connectors.calling import mcp_client  # slow to load

    with mcp_client.opened(source, project_of(folder)) as session:
        tools, noise = session.tools, session.remarks()[:]
    reading = definitions.read(definitions.mcp_offers(tools), source.only)
    reading.notes += noise
    return source, reading


def _read_openapi(source: Source) -> tuple[Source, Reading]:
    where = source.openapi
    content = anyio.run(_fetch, source) if is_url(where) else Path(where).read_bytes()
    document = documents.mapping_in(content, where)
    openapi.check_version(document, where)
    source = replace(source, base_url=source.base_url or openapi.base_url(document, where))
    return source, definitions.read(openapi.offers(document, source.own_headers), source.only)


async def _fetch(source: Source) -> bytes:
    url = source.openapi
    for _ in range(_MOST_REDIRECTS):
        # The headers are for the API. A document may be kept somewhere that must not see them.
        is_the_apis = bool(source.base_url) and origin_of(url) == source.origin
        headers = source.filled_headers() if is_the_apis else {}
        try:
            async with web.client(url, headers, _MOST_DOCUMENT_BYTES) as client:
                response = await web.exchange(client, url, Request("GET", ""), replies.CALL_SECONDS)
        except ConnectionError as error:
            raise Unusable(f"Cannot fetch the document: {error}.") from None
        if response.is_success:
            return response.content
        if not response.has_redirect_location:
            break
        url = urljoin(url, response.headers["Location"])
    unsent = source.headers and not headers and response.status_code in (401, 403)
    advice = " Headers are sent for it only if --base-url has the same host." * bool(unsent)
    raise Unusable(f"Cannot fetch the document: HTTP {response.status_code}.{advice}")


def _manifest(folder: Path, source: Source) -> bytes:
    """It names the secrets, so that `clauz3 up` keeps them from all but the run worker."""
    path = folder / _MANIFEST
    manifest = _stored(path)
    listed = manifest.get("secrets") or []
    missing = [name for name in source.variables if name not in listed]
    if manifest and not missing:
        return path.read_bytes()
    summary = f"A connected {'MCP server' if source.mcp else 'HTTP API'}."
    manifest = {"title": folder.name, "summary": summary, **manifest}
    return documents.yaml_text({**manifest, "secrets": [*listed, *missing]}).encode()


def _write(folder: Path, files: dict[str, bytes]) -> list[Tool]:
    is_first = not folder.parent.exists()
    folder.parent.mkdir(exist_ok=True)
    try:
        # On the same disk, so that it can be renamed, and too deep to be taken for a layer.
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".connecting-") as staging:
            draft = Path(staging, "tools", folder.name)
            (draft / "trusted").mkdir(parents=True)
            for name, content in files.items():
                (draft / name).write_bytes(content)
            try:
                tools = list(load([draft], shipped=False).tools.values())
            except LayerError as error:
                raise Unusable(str(error).replace(str(draft.absolute()), str(folder))) from None
            if folder.exists():
                for name in files:
                    (draft / name).replace(folder / name)
            else:
                draft.rename(folder)
            return tools
    finally:
        if is_first:
            with suppress(OSError):
                folder.parent.rmdir()  # only if it is empty
