from collections.abc import Iterable

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request


class ExactJSONRenderer(JSONRenderer):
    ensure_ascii = True  # a program can print a lone surrogate, which UTF-8 cannot carry


class AlwaysJSON(DefaultContentNegotiation):
    """Each route has one format, so there is nothing to negotiate, and no 406."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
