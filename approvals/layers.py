from functools import cache

from django.conf import settings

from clauz3.catalogue import Catalogue
from clauz3.loading import load


@cache
def catalogue() -> Catalogue:
    """The one catalogue that this process serves."""
    return load(settings.LAYER_ROOTS, shipped=settings.SHIPPED_LAYERS)
