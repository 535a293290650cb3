"""A site is a folder. Its web server shows a holding page while it has a `maintenance` file."""

import os
from pathlib import Path

import clauz3
from clauz3.fluent import effect, fluent

Down = fluent("down", value=bool, initial=False)


@clauz3.settings
def current() -> clauz3.Settings:
    return clauz3.Settings({"folder": os.environ.get("SITES_FOLDER")}, "These are the live sites.")


def _folder(site: str) -> Path:
    if site not in list_sites():
        raise LookupError(f"there is no site {site!a}")
    return Path(os.environ["SITES_FOLDER"], site)


@clauz3.trusted(reversibility="reversible", read_only=True)
def list_sites() -> list[str]:
    """List the sites."""
    return sorted(each.name for each in Path(os.environ["SITES_FOLDER"]).iterdir())


@effect(lambda site: Down.set(site, True))
@clauz3.trusted(reversibility="reversible")
def take_down(site: str) -> None:
    """Show the holding page."""
    (_folder(site) / "maintenance").touch()


@effect(lambda site: Down.set(site, False))
@clauz3.trusted(reversibility="reversible")
def bring_up(site: str) -> None:
    """Show the site again."""
    (_folder(site) / "maintenance").unlink()


@clauz3.trusted(reversibility="irreversible")
def publish(site: str, page: str) -> None:
    """Replace a site's front page."""
    (_folder(site) / "index.html").write_text(page)
