"""The API reads and writes JSON, and nothing else."""

from collections.abc import Iterable
from typing import IO, Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request

from approvals.base import strict_json


class StrictJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        return strict_json.read_object(stream.read(), "The body")


class ExactJSONRenderer(JSONRenderer):
    ensure_ascii = True  # a program can print a lone surrogate, which UTF-8 cannot carry


class AlwaysJSON(DefaultContentNegotiation):
    """Each route has one format, so there is nothing to negotiate, and no 406."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
