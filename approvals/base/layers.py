"""The catalogue that this process serves: the loaded layers, and a generated one for each route."""

import threading
from functools import cache, lru_cache
from typing import Any

from django.conf import settings

from approvals.base import governed
from approvals.base.route_layers import PREFIX, folder_of
from approvals.base.sql import queries
from approvals.models import Route
from clauz3._layers.catalogue import Catalogue
from clauz3._layers.discovery import operators_roots
from clauz3._loading import extend, load

_thread_cache = threading.local()


@cache
def loaded() -> Catalogue:
    """The layers that programs can import. This leaves out routes, so it needs no database."""
    return load(operators_roots(), shipped=settings.SHIPPED_LAYERS, configured_only=True)


def catalogue() -> Catalogue:
    """The loaded layers plus the routes. Cached for this web request or task, until `refresh`."""
    if not hasattr(_thread_cache, "catalogue"):
        latest = _last_change_to_a_route()
        _thread_cache.catalogue = _with_routes(loaded(), latest) if latest else loaded()
    found: Catalogue = _thread_cache.catalogue
    return found


_last_change_to_a_route = governed.kept(queries.last_change_to_a_route)


def refresh(**_: Any) -> None:
    vars(_thread_cache).clear()


@lru_cache(maxsize=1)
def _with_routes(layers: Catalogue, latest_revision: int) -> Catalogue:
    """`latest_revision` is only a cache key: any change to a route rebuilds the catalogue."""
    return extend(layers, {PREFIX + each.name: folder_of(each) for each in Route.objects.all()})
