"""`clauz3 layer`: start a layer of your own, connect a server as one, and check one."""

import argparse
import keyword
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from approvals.web.api_types import Proof
from clauz3cli import connect, report
from clauz3cli.errors import CommandError
from clauz3cli.terminal import read_text, say
from prover.verdicts import ACCEPTED

if TYPE_CHECKING:
    from clauz3._layers.catalogue import Catalogue, Layer

_TEMPLATE = Path(__file__).parent / "new_layer"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    new = actions.add_parser("new", help="write a working layer, with cases, to tools/NAME")
    new.add_argument("name", metavar="NAME")
    connect.add_arguments(
        actions.add_parser("connect", help="write tools/NAME for an MCP server or an HTTP API")
    )
    check = actions.add_parser("check", help="load layers, print their contracts, run their cases")
    check.add_argument("folder", metavar="DIR", type=Path, help="a layer, or a folder of them")
    check.add_argument(
        "--import-root", type=Path, metavar="DIR", help="where the layers' imports start"
    )


def run(args: argparse.Namespace) -> int:
    if args.action == "check":
        return _check(args.folder, args.import_root)
    name = args.name
    if not re.fullmatch("[a-z][a-z0-9_]*", name) or keyword.iskeyword(name):
        raise CommandError(f"Programs import a layer, so name it like help_desk, not {name!a}.")
    folder = Path("tools", name)
    return _new(folder) if args.action == "new" else connect.run(folder, args)


def _new(folder: Path) -> int:
    name = folder.name
    try:
        folder.mkdir(parents=True)
        for template in _TEMPLATE.rglob("*.txt"):
            path = folder / template.relative_to(_TEMPLATE).with_suffix("")
            path.parent.mkdir(exist_ok=True)
            text = template.read_text().replace("$NAME", name.upper())
            path.write_text(text.replace("$name", name))
    except OSError as error:
        raise CommandError(f"Cannot write {error.filename}: {error.strerror}.") from error
    say([f"Wrote {folder}. Next: clauz3 layer check {folder}"])
    return 0


def _check(folder: Path, import_root: Path | None) -> int:
    from clauz3._layers.discovery import folders_under
    from clauz3._loading import LayerError, load
    from prover import supervised

    try:
        own = {each.package for each in folders_under(folder, import_root)}
        catalogue = load([folder], import_root)
    except LayerError as error:
        raise CommandError(str(error)) from None
    home = folder.absolute().parent if folder.absolute().name == "trusted" else folder
    cases = sorted(
        path
        for path in home.rglob("*.py")
        if path.stem.endswith(("_pass", "_fail")) and not _is_hidden(path.relative_to(home))
    )
    proofs = {path: supervised.prove(read_text(str(path)), catalogue) for path in cases}
    stated = {each["contract"] for proof in proofs.values() for each in proof["guarantees"]}
    for layer in catalogue.layers.values():
        if layer.package in own:
            say([*_described(layer, catalogue, stated), ""])
    wrong = [path for path, proof in proofs.items() if not _as_named(path, proof)]
    for path, proof in proofs.items():
        say([f"{'WRONG' if path in wrong else 'ok':<6}{path}: {proof['verdict']}"])
        if path in wrong:
            say(report.findings(cast(Proof, proof)))
    if not cases:
        say([f"It loads. {home} has no case: a program named like x_pass.py or x_fail.py."])
    else:
        say([f"{len(cases) - len(wrong)} of {len(cases)} cases went as their names say."])
    return 1 if wrong else 0


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") and part != ".clauz3" for part in path.parts)


def _as_named(case: Path, proof: dict[str, Any]) -> bool:
    if case.stem.endswith("_pass"):
        return proof["verdict"] in ACCEPTED
    # A bounded case would reach a reviewer, so the layer has not refused it.
    # A case that a typo keeps from being read shows nothing about the layer.
    return proof["verdict"] in ("refuted", "unknown")


def _described(layer: "Layer", catalogue: "Catalogue", stated: set[str]) -> list[str]:
    from clauz3._contracts.contract_warnings import warnings_of

    lines = [f"{layer.title} ({layer.package})"]
    for tool in catalogue.tools.values():
        if tool.layer == layer.name:
            effect = "read-only" if tool.read_only else tool.reversibility
            lines.append(f"  {tool.written}, {effect}")
    for contract in catalogue.contracts.values():
        if contract.layer == layer.name:
            untried = "" if contract.id in stated else "  [no case states it]"
            lines.append(f"  {contract.written}: {contract.outline}{untried}")
            lines += [f"    Warning: {each}" for each in warnings_of(contract)]
    return lines
