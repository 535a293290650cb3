"""Share each partner's price list with its contacts, as readers or commenters only."""

import configparser

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import list_files, read_file, share_file

DEFAULTS = {"role": "reader", "contacts": ""}


@clauz3.guarantee(sheets.only_roles(["reader", "commenter"]))
@clauz3.guarantee(sheets.no_writes())
def main() -> dict:
    config = configparser.ConfigParser()
    config.read_string(read_file("partners/access.ini"))
    available = {entry["name"]: entry["path"] for entry in list_files("partners/prices")}

    shared = {}
    for partner in config.sections():
        path = available.get(f"{partner}.csv")
        if path is None:
            continue
        negotiating = config.getboolean(partner, "negotiating", fallback=False)
        settings = {**DEFAULTS, "role": "commenter" if negotiating else "reader", **config[partner]}
        contacts = settings["contacts"].replace(",", " ").split()
        for contact in contacts:
            share_file(path, contact, settings["role"])
        shared[partner] = len(contacts)
    return shared

# witness: {"read_file": ["[globex]\ncontacts = buyer@globex.com\nrole = writer\n"], "list_files": [[{"name": "globex.csv", "path": "partners/prices/globex.csv"}]], "share_file": [{"id": "perm_1"}]}
