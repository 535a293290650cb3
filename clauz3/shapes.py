"""The JSON that the service answers with. The client's types and the OpenAPI schema are these."""

from typing import Any, Literal, TypedDict


class Diagnostic(TypedDict):
    code: str
    line: int | None
    message: str
    hint: str


class Guarantee(TypedDict):
    contract: str
    call: str
    text: str
    at_exit: bool
    required: bool


class Coverage(TypedDict):
    domain: str
    layer: str
    status: Literal["covered", "recommended_gap", "required_gap", "silent_gap"]
    missing_required: list[str]
    missing_recommended: list[str]


class WorstCase(TypedDict):
    tool: str
    calls: int | None
    totals: dict[str, int | None]
    arguments: list[dict[str, Any]]


class Proof(TypedDict):
    verdict: Literal["proved", "refuted", "unknown", "unsupported"]
    diagnostics: list[Diagnostic]
    counterexample: dict[str, Any] | None
    guarantees: list[Guarantee]
    coverage: list[Coverage]
    tools: list[str]
    worst_case: list[WorstCase]
    elapsed_ms: float


class Suggestion(TypedDict):
    decorator: str
    imports: list[str]
    text: str


class Check(TypedDict):
    id: int
    settled: bool
    error: str
    proof: Proof | None
    barred_tools: list[str]
    suggestions: list[Suggestion]


class Request(TypedDict):
    """The schema has these in full."""

    id: str
    url: str
    state: str
    settled: bool
    reason: str
    version: int
    digest: str
    route: str
    proof: Proof | None
    guarantees: list[Guarantee]
    messages: list[dict[str, Any]]
    decisions: list[dict[str, Any]]
    receipt: dict[str, Any] | None
    run: dict[str, Any] | None


class Importable(TypedDict):
    id: str
    layer: str
    module: str
    signature: str
    doc: str


class Tool(Importable):
    reversibility: Literal["reversible", "compensatable", "irreversible"]
    preconditions: list[str]
    postconditions: list[str]


class Contract(Importable):
    sentence: str | None
    recommended: bool


class RowClass(TypedDict):
    name: str
    module: str
    fields: dict[str, str]


class Layer(TypedDict):
    name: str
    package: str
    title: str
    summary: str
    note: str
    digest: str
    rows: list[RowClass]


class Route(TypedDict):
    name: str
    url: str
    scope: str
    reversibility: str


class Tools(TypedDict):
    layers: list[Layer]
    tools: list[Tool]
    contracts: list[Contract]
    routes: list[Route]
    guide: str
