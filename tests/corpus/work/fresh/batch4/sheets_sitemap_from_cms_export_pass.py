"""Generate the site map from the CMS export, leaving out drafts and pages marked noindex."""

import json
import xml.etree.ElementTree as ET
from urllib.parse import quote, urljoin

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file

SITE = "https://www.example.com/"
PER_FILE = 500


def urlset(pages: list[dict]) -> str:
    root = ET.Element("urlset", xmlns="http://www.sitemaps.org/schemas/sitemap/0.9")
    for page in pages:
        url = ET.SubElement(root, "url")
        ET.SubElement(url, "loc").text = urljoin(SITE, quote(page["slug"]))
        ET.SubElement(url, "lastmod").text = page["updated"][:10]
    return ET.tostring(root, encoding="unicode")


@clauz3.guarantee(sheets.write_prefix("site/sitemap-"))
@clauz3.guarantee(sheets.writes_each_once())
@clauz3.guarantee(sheets.no_deletes())
def main() -> list[str]:
    export = json.loads(read_file("cms/export.json"))
    public = [p for p in export["pages"] if p.get("status") == "published" and not p.get("noindex")]
    public.sort(key=lambda page: page["slug"])

    written = []
    for part, offset in enumerate(range(0, len(public), PER_FILE), 1):
        path = f"site/sitemap-{part}.xml"
        write_file(path, urlset(public[offset : offset + PER_FILE]))
        written.append(path)
    return written
