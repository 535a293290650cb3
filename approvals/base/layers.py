"""The catalogue that this process serves: the loaded layers, and a generated one for each route."""

import threading
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.db import connection

from approvals.base.route_layers import PREFIX, folder_of
from approvals.models import Revision, Route
from clauz3._layers.catalogue import Catalogue
from clauz3._layers.discovery import operators_roots
from clauz3._loading import extend, load

_LATEST = f"SELECT max(id) FROM {Revision._meta.db_table} WHERE kind = '{Route.KIND}'"
_thread_cache = threading.local()


@cache
def loaded() -> Catalogue:
    """The layers that programs can import. This leaves out routes, so it needs no database."""
    return load(operators_roots(), shipped=settings.SHIPPED_LAYERS, configured_only=True)


def catalogue() -> Catalogue:
    """The loaded layers plus the routes. Cached for this web request or task, until `refresh`."""
    if not hasattr(_thread_cache, "catalogue"):
        with connection.cursor() as cursor:
            cursor.execute(_LATEST)
            [latest] = cursor.fetchone()
        _thread_cache.catalogue = _with_routes(loaded(), latest) if latest else loaded()
    found: Catalogue = _thread_cache.catalogue
    return found


def refresh(**_: Any) -> None:
    vars(_thread_cache).clear()


@lru_cache(maxsize=1)
def _with_routes(layers: Catalogue, latest_revision: int) -> Catalogue:
    """`latest_revision` is only a cache key: any change to a route rebuilds the catalogue."""
    return extend(layers, {PREFIX + each.name: folder_of(each) for each in Route.objects.all()})
