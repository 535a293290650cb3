"""The types of a row's fields, for a layer that converts outside data to them, as `db` does."""

from clauz3._types.kinds import SCALARS, Kind, conform

__all__ = ["SCALARS", "Kind", "conform"]
