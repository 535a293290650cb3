"""Finding layers, importing them, and the catalogue of their tools and contracts."""
