"""Update every site, with the layer in tools/site."""

import clauz3
from tools.site.trusted import contracts as sites
from tools.site.trusted.effects import bring_up, list_sites, publish, take_down


@clauz3.guarantee(sites.all_back_up())
@clauz3.guarantee(sites.down_first())
def main() -> None:
    for site in list_sites():
        take_down(site)
        publish(site, f"<h1>{site}</h1><p>Closed over the holidays.</p>")
        bring_up(site)
