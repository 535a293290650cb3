"""A preview: the program runs behind the gate, and its changes are written down and not made."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any

from clauz3._declarations.errors import ToolError
from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import Tool
from clauz3._types import wire
from records.receipts import PreviewReceipt, Receipt
from runner.gate import Mode, Refusal, Result
from runner.skipping import unused_answers
from runner.text import brief

# The codes with which a preview ends early although nothing is wrong. It is then incomplete.
INCOMPLETE = ("needs-answer", "reads-outside", "reads-change")


def safe_reads(
    tools: Iterable[str], flows: list[dict[str, Any]] | None, catalogue: Catalogue
) -> list[str]:
    """Those of a program's tools that a preview may really call.

    A read that reaches outside can carry data there, so it is safe only if no answer flows into
    it. With no `flows`, nothing is known.
    """
    fed = set(tools) if flows is None else {each["tool"] for each in flows}
    reads = (catalogue.tools[each] for each in tools if catalogue.tools[each].read_only)
    return [each.id for each in reads if each.local or each.id not in fed]


def went_well(result: Result) -> bool:
    return result.code in ("finished", *INCOMPLETE)


class Previewing(Mode):
    """Lets only `reads` through. Each change goes into `calls`, as `{tool, arguments}`.

    A change that its tool would certainly refuse has an `error` too.
    """

    document: type[Receipt] = PreviewReceipt

    def __init__(self, source: str, tools: Iterable[str], reads: Collection[str], clock: int):
        self.clock = clock
        self.held_back = set(tools).difference(reads)
        self.calls: list[dict[str, Any]] = []
        self.reads = Counter[str]()
        self._reads = reads
        self._unused = unused_answers(source)
        self._changed: dict[str, set[object]] = defaultdict(set)  # what changes named, by layer

    def intercept(self, tool: Tool, arguments: Mapping[str, Any], line: int) -> bool:
        if tool.read_only:
            self._check_read(tool, arguments)
            self.reads[tool.id] += 1
            return False
        self.calls.append(written_down(tool, arguments))
        try:
            tool.precheck(arguments)
        except ToolError as error:
            self.calls[-1]["error"] = brief(str(error.message))
            raise
        if tool.returns.name != "None" and (line, tool.name) not in self._unused:
            raise Refusal("needs-answer", f"The program needs the answer of {tool.id}.")
        named = _named_in(arguments)
        self._changed[tool.layer] |= named | _folders_of(named)
        return True

    def _check_read(self, tool: Tool, arguments: Mapping[str, Any]) -> None:
        if tool.id not in self._reads:
            raise Refusal("reads-outside", f"{tool.id} could carry what was read to the outside.")
        if tool.layer in self._changed and _named_in(arguments) <= self._changed[tool.layer]:
            raise Refusal("reads-change", f"{tool.id} would read what the program has changed.")


def written_down(tool: Tool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {"tool": tool.id, "arguments": wire.encode(dict(arguments))}


def _named_in(arguments: Mapping[str, Any]) -> set[object]:
    """The values that can say what a call is about, such as a path, an account or an id."""
    return {each for each in arguments.values() if type(each) in (str, int) and each != ""}


def _folders_of(values: set[object]) -> set[object]:
    """Writing a file changes what its folder lists."""
    return {str(PurePosixPath(each).parent) for each in values if isinstance(each, str)}
