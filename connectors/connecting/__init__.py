"""`clauz3 layer connect`: reads what a server offers, and writes a layer for it."""
