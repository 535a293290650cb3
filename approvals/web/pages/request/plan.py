"""What a request will do, or at most can: its changes in full, and what it only reads in brief."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from approvals.models import Request
from approvals.web.pages.calls import table, values
from approvals.web.pages.calls.naming import Naming, amount, naming
from approvals.web.pages.request import flows
from clauz3._types import wire

Json = dict[str, Any]
_MOST_READS_NAMED = 12  # for one tool
_ALWAYS = ("name", "sentence")  # the keys that an argument's worst case has even with no limit


@dataclass(frozen=True)
class Use:
    """All of a request's calls of one tool."""

    naming: Naming
    worst: Json
    steps: list[Json] | None

    @property
    def is_counted(self) -> bool:
        return self.steps is not None and all(each["when"] == "once" for each in self.steps)

    @property
    def is_known(self) -> bool:
        return self.is_counted and not values.is_unknown([s["arguments"] for s in self.steps or ()])

    @property
    def is_open(self) -> bool:
        """Whether more than the wording of its calls is left until the run."""
        if self.steps is None or (self.worst["calls"] is None and not self.naming.only_reads):
            return True
        given = (each for step in self.steps for each in step["arguments"].items())
        return any(values.has_gap(data) for name, data in given if not self.naming.is_text(name))

    @property
    def headline(self) -> str:
        """Such as "2 payments to 2 payees, $945", or "Up to 9 refunds, at most $500 in all"."""
        if self.is_counted and self.steps:
            [line] = table.summary(self.steps)
        elif self.worst["calls"] is None:
            line = self.naming.any_number()
        else:
            line = self.naming.count(self.worst["calls"], "up to ")
        for path, most in (each for each in self._totals() if self.naming.is_declared(each[0])):
            what = "" if self.naming.unit(path) else f"{self.naming.label(path).lower()} "
            if most is None:
                line += f", with no limit on the total {what}".rstrip()
            else:
                line += f", {what}at most {amount(most, self.naming.unit(path))} in all"
        return line if line.startswith(self.naming.id) else line[:1].upper() + line[1:]

    @property
    def target(self) -> SafeString:
        """The first argument, if it is always the same short text. It tells inbox rows apart."""
        first: Json = min(
            self.worst["arguments"], key=lambda e: self.naming.position(e["name"]), default={}
        )
        match first.get("values"):
            case [str(only)] if only and not values.is_long(only):
                return values.marked(only)
        return SafeString()

    @property
    def is_unlimited(self) -> bool:
        return self.worst["calls"] is None or any(most is None for _, most in self._totals())

    @property
    def limits(self) -> list[table.Field]:
        """What the worst case says of its arguments that the steps do not."""
        found = []
        for each in sorted(self.worst["arguments"], key=lambda e: self.naming.position(e["name"])):
            path = each["name"]
            if self.steps is not None:
                given = table.found_at([step["arguments"] for step in self.steps], path)
                each = _beyond(each, given)
            if said := _limit(each, self.naming.unit(path)):
                found.append(table.Field(self.label(path), said, _is_long(each)))
            elif each and (self.steps is None or self.naming.is_recipient(path)):
                unlimited = format_html('<span class="warn-text">{}</span>', "no limit found")
                found.append(table.Field(self.label(path), unlimited, False))
        for path, most in (each for each in self._totals() if not self.naming.is_declared(each[0])):
            total = format_html("at most {} in all", values.html(most))
            found += [table.Field(self.label(path), total, False)] * (most is not None)
        return found

    @property
    def in_brief(self) -> SafeString:
        """For a tool that only reads: its arguments, except those left at their defaults."""
        distinct = dict.fromkeys(map(self._read, self.steps or ()))
        if self.steps is None or len(distinct) > _MOST_READS_NAMED:
            limits = Use(self.naming, self.worst, None).limits
            return values.joined((format_html("{} {}", e.label, e.html) for e in limits), ", ")
        return values.joined(filter(None, distinct), "; ")

    def _read(self, step: Json) -> SafeString:
        own = self.naming.tool.signature.parameters if self.naming.tool else {}
        given = [
            (n, v) for n, v in step["arguments"].items() if n not in own or own[n].default != v
        ]
        given.sort(key=lambda each: self.naming.position(each[0]))
        labels = [
            f"{self.naming.label(name).lower()} " * bool(at) for at, (name, _) in enumerate(given)
        ]
        parts = (values.in_line(data, self.naming.unit(name)) for name, data in given)
        return values.joined(map(values.joined, zip(labels, parts, strict=True)), ", ")

    def label(self, path: str) -> SafeString:
        if self.naming.is_declared(path):
            return escape(self.naming.label(path))
        parameter, _, key = path.partition(".")
        return format_html("{} {}", self.naming.label(parameter), values.marked(key))

    def _totals(self) -> Iterator[tuple[str, int | None]]:
        """The most that each amount adds up to, unless the steps give it exactly."""
        units = self.naming.tool.units if self.naming.tool else {}
        for path in dict.fromkeys([*self.worst["totals"], *units]):
            given = table.found_at([step["arguments"] for step in self.steps or ()], path)
            if self.is_counted and not values.is_unknown(given):
                continue
            most = self.worst["totals"].get(path)
            each = next((e.get("max") for e in self.worst["arguments"] if e["name"] == path), None)
            if most is None and each is not None and self.worst["calls"] is not None:
                most = max(each, 0) * self.worst["calls"]
            yield path, most


@dataclass(frozen=True)
class Plan:
    changes: list[Use]
    reads: list[Use]
    steps: list[Json] | None  # of the changes

    @property
    def is_known(self) -> bool:
        return all(each.is_known for each in self.changes)

    @property
    def is_counted(self) -> bool:
        return all(each.is_counted for each in self.changes)

    @property
    def has_gaps(self) -> bool:
        return values.has_gap(self.steps)

    @property
    def open_layers(self) -> set[str]:
        return {each.naming.layer for each in [*self.changes, *self.reads] if each.is_open}

    @property
    def domains(self) -> list[tuple[int, SafeString]]:
        return table.domains(self.steps or ()) if self.is_known else []

    @property
    def groups(self) -> list[table.Group]:
        return table.groups(self.steps or ())


def plan_of(request: Request, trust_marks: bool = True, with_steps: bool = True) -> Plan:
    """Without `trust_marks`, every tool counts as changing something."""
    steps = _with_sources(request) if with_steps and request.steps is not None else None
    changes, reads = list[Use](), list[Use]()
    for worst in (each for each in request.worst_case if each["calls"] != 0):
        own = None if steps is None else [each for each in steps if each["tool"] == worst["tool"]]
        use = Use(naming(worst["tool"]), worst, own)
        (reads if trust_marks and use.naming.only_reads else changes).append(use)
    changing = {each.naming.id for each in changes}
    listed = None if steps is None else [each for each in steps if each["tool"] in changing]
    order = list(dict.fromkeys(each["tool"] for each in listed or ()))
    changes.sort(key=lambda use: order.index(use.naming.id) if use.naming.id in order else 0)
    return Plan(changes, reads, listed)


def _with_sources(request: Request) -> list[Json]:
    """Its steps. An `$answer` says which tool answered, and a `$gap` what may be in it."""
    steps: list[Json] = request.steps or []

    def named(data: Any, tool: str, argument: str) -> Any:
        match data if values.has_gap(data) else None:
            case {"$answer": place}:
                source = steps[place["step"]]
                about = next(iter(source["arguments"].values()), None)
                about = None if values.is_unknown(about) or values.is_long(about) else about
                return {"$answer": place | {"tool": source["tool"], "about": about}}
            case {"$gap": "text"} if sources := flows.made_from(request.flows, tool, argument):
                return data | {"from": sources}
            case dict():
                return {key: named(each, tool, argument) for key, each in data.items()}
            case list():
                return [named(each, tool, argument) for each in data]
        return data

    def arguments(step: Json) -> Json:
        return {name: named(data, step["tool"], name) for name, data in step["arguments"].items()}

    return [step | {"arguments": arguments(step)} for step in steps]


def _beyond(limits: Json, given: list[Any]) -> Json:
    """An argument's limits, without those that can be seen in these outlines of it."""
    if not (gaps := [each for each in given if values.has_gap(each)]):
        return {}
    if all("$answer" in each and "rows" in each["$answer"] for each in gaps):
        return {key: limit for key, limit in limits.items() if key not in ("column", *_ALWAYS)}
    if all("$pieces" in each for each in gaps):
        return {key: limit for key, limit in limits.items() if not _is_written(key, limit, gaps)}
    return limits


def _is_written(key: str, limit: Any, texts: list[Json]) -> bool:
    """Whether it is a prefix or a suffix that the fixed words of each text show already."""
    if key not in ("prefix", "suffix"):
        return False
    edges = [each["$pieces"][0 if key == "prefix" else -1] for each in texts]
    return all(isinstance(each, str) and len(each) >= len(limit) for each in edges)


def _limit(limits: Json, unit: str) -> SafeString:
    if "values" in limits:
        listed = [values.html(each, unit) for each in limits["values"]]
        opening = f"one of these {len(listed):,}: " * (len(listed) > 2)
        return values.joined([opening, values.joined(listed, ", " if opening else " or ")])
    words = {"min": "at least", "max": "at most", "prefix": "starts with", "suffix": "ends with"}
    said = [
        format_html("{} {}", words[key], values.html(wire.encode(limits[key]), unit))
        for key in words
        if key in limits and (key, limits[key]) != ("min", 0)
    ]
    if "column" in limits:
        said.insert(0, format_html("read from {}", values.marked(limits["column"])))
    return values.joined(said, ", ")


def _is_long(limits: Json) -> bool:
    return values.is_long(limits.get("values", []))
