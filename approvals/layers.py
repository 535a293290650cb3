from functools import cache

from django.conf import settings

from clauz3.catalogue import Catalogue
from clauz3.finding import operators_roots
from clauz3.loading import load


@cache
def catalogue() -> Catalogue:
    """The one catalogue that this process serves."""
    return load(operators_roots(), shipped=settings.SHIPPED_LAYERS, configured_only=True)
