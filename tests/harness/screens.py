import os
from pathlib import Path


def look(page, name):
    """Check that the page fits, and keep a picture of it if SCREENSHOTS names a folder."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
