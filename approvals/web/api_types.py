"""Types of the API's JSON answers. The client and the OpenAPI schema both use them."""

from typing import Any, Literal, NotRequired, TypedDict

from prover.verdicts import Verdict


class Diagnostic(TypedDict):
    code: str
    line: int | None
    message: str
    hint: str


class Stop(TypedDict):
    """A place where a bounded program may raise."""

    line: int
    message: str  # may quote the agent's text
    after_change: bool  # whether a tool that is not read-only may have been called before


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


class FlowSource(TypedDict):
    tool: str
    fields: list[str]
    rows: str | None  # the row class that was read
    made_from: bool  # or else it only decides, by a count or a test
    whole: bool  # more than `fields` may be used


class Flow(TypedDict):
    tool: str  # "output" for what goes back to the agent
    argument: str | None  # None for whether, and how often, the tool is called
    sources: list[FlowSource]


class Proof(TypedDict):
    verdict: Verdict
    diagnostics: list[Diagnostic]
    stops: list[Stop]
    warnings: list[Diagnostic]
    counterexample: dict[str, Any] | None
    guarantees: list[Guarantee]
    coverage: list[Coverage]
    tools: list[str]
    worst_case: list[WorstCase]
    flows: list[Flow] | None  # None if an earlier release made the proof
    input_flows: list[Flow] | None  # from the tool "input", if the proof is for all inputs
    prover: int  # its version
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


class Standing(TypedDict):
    days: int
    runs_per_day: int


class Request(TypedDict):
    """The fields that the client reads. The OpenAPI schema has all of them."""

    id: str
    url: str
    state: str
    settled: bool
    reason: str
    version: int
    digest: str
    route: str
    expires_at: str | None
    standing: NotRequired[Standing | None]  # a service of an earlier release does not send it
    paused: NotRequired[bool]  # whether it is approved, and waits since all runs are paused
    repeated: NotRequired[bool]  # only in the answer to a submission with `once`
    proof: Proof | None
    guarantees: list[Guarantee]
    messages: list[dict[str, Any]]
    decisions: list[dict[str, Any]]
    receipt: dict[str, Any] | None
    run: dict[str, Any] | None


class CallCounts(TypedDict):
    total: int
    failed: int
    skipped: int


class CallPage(TypedDict):
    results: list[dict[str, Any]]
    next: str | None


class Call(TypedDict):
    """The fields that the client needs. The OpenAPI schema has all of them."""

    number: int
    arguments: dict[str, Any]
    answer: Any


class Change(TypedDict):
    tool: str
    arguments: dict[str, Any]


class RefusedChange(TypedDict):
    number: int  # its place among the changes, from 1
    error: str


class Preview(TypedDict):
    id: str
    state: Literal["running", "done", "failed"]
    complete: bool  # whether the program ran to its end
    code: str  # how it ended
    error: str  # why it failed; may quote the agent's text
    line: int | None
    warnings: list[str]
    count: int  # of all its changes, or of those so far
    calls: list[Change]
    skipped: list[Change]  # those that an earlier run has made. They are not among `calls`
    refused: list[RefusedChange]  # those that their tool is certain to refuse
    difference: dict[str, Any] | None  # where the run that was pinned to it differed
    receipt: str  # a JWS


class Importable(TypedDict):
    id: str
    layer: str
    module: str
    signature: str
    doc: str


class Tool(Importable):
    reversibility: Literal["reversible", "compensatable", "irreversible"]
    read_only: bool
    preconditions: list[str]
    postconditions: list[str]


class Contract(Importable):
    sentence: str | None
    recommended: bool
    warnings: list[str]  # ways in which it may promise less than it seems to


class RowClass(TypedDict):
    name: str
    module: str
    fields: dict[str, str]  # field name to type
    defaults: dict[str, str]  # field name to its default, as Python text


class EnumClass(TypedDict):
    name: str  # with a dot, if it is inside another class
    module: str
    members: dict[str, Any]  # member name to value


class Layer(TypedDict):
    name: str
    package: str
    title: str
    summary: str
    note: str
    digest: str
    rows: list[RowClass]
    enums: list[EnumClass]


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


class Match(TypedDict):
    """A tool, in brief. Its `parameters` and `summary` may be cut short."""

    id: str
    parameters: str  # their names
    summary: str
    reversibility: Literal["reversible", "compensatable", "irreversible"]
    read_only: bool


class Found(TypedDict):
    total: int
    page: int
    pages: int
    tools: list[Match]
    contracts: list[str]  # the signatures of those that apply to any tool
