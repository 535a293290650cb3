"""Saves the request page of each program in a folder, as a reviewer sees it on a phone.

    python -m benchmarks.screenshots PROGRAMS PICTURES [--width 390] [--press Preview]

A program's docstring is its intent. The service is a real demo one, which gets any CLAUZ3_ settings
that are in the environment. The page of NAME.py is saved as NAME.png, and the inbox as inbox.png.
"""

import argparse
import ast
import os
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.harness import programs
from tests.harness.processes import wait_until
from tests.harness.service import Service


def submit(service: Service, program: Path) -> str:
    """Returns the address of its page, once the prover has finished."""
    source = program.read_text()
    request_id = service.submit(source, intent=ast.get_docstring(ast.parse(source)) or "")
    wait_until(lambda: service.get(request_id)["state"] != "proving")
    request = service.get(request_id)
    problems = (each["message"] for each in (request["proof"] or {}).get("diagnostics", ()))
    print(f"{program.name}: {request['state']}", *problems)
    return str(request["url"])


def press(page: Page, name: str) -> None:
    """If the page has that button. Then wait until nothing on it is in progress."""
    if (button := page.get_by_role("button", name=name)).count():
        with page.expect_navigation():
            button.first.click()
        page.locator("progress").first.wait_for(state="detached")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("programs", type=Path)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--width", type=int, default=390)
    parser.add_argument("--press", metavar="BUTTON", help="a button to press first, by its name")
    args = parser.parse_args()
    if not (sources := sorted(args.programs.glob("*.py"))):
        parser.error(f"{args.programs} has no .py file")
    settings = {name: value for name, value in os.environ.items() if name.startswith("CLAUZ3_")}
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        Service(Path(folder, "data"), settings) as service,
    ):
        browser = playwright.chromium.launch(executable_path=programs.chromium())
        screen = {"width": args.width, "height": 800}
        page = browser.new_page(viewport=screen, is_mobile=True, has_touch=True)
        service.sign_in_at(page)
        pages = {each.stem: submit(service, each) for each in sources}
        for name, url in {**pages, "inbox": service.url}.items():
            page.goto(url)
            if args.press:
                press(page, args.press)
            page.screenshot(path=args.pictures / f"{name}.png", full_page=True)


if __name__ == "__main__":
    main()
