import clauz3
from tools.site.trusted import contracts as sites
from tools.site.trusted.effects import bring_up, list_sites, publish, take_down


@clauz3.guarantee(sites.all_back_up())
@clauz3.guarantee(sites.down_first())
def main() -> None:
    for site in list_sites():
        take_down(site)
        if site != "shop":
            publish(site, "New")
        bring_up(site)
