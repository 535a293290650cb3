"""Guarantees fitted to what a program was seen to do: either just true of it, or just false."""

import math
import operator
from datetime import date

from tests.soundness.oracle import exact, peak, rising

_PARTS = ["a", "b", "ab", ",", ".", "..", " ", "1", "-", "0", "A", "ss"]


def fitted(runs, random, slack):
    """Calls of contracts. With `slack` 0 the runs meet each; with -1, they break each."""
    families = (_moves, _order, _notes, _heats, _levels, _charges, _bookings, _bodies)
    found = [each for family in families for each in family(runs, random, slack)]
    return [
        f"{name}({', '.join(map(repr, arguments))})"
        for name, *arguments in found
        # Near so large a number there is no bound at all, only the largest answer tried.
        if all(abs(each) < 500 for each in arguments if type(each) in (int, float))
    ]


def _if(slack, held, *promise):
    """For a promise with no number to adjust."""
    return [promise] if held == (slack == 0) else []


def _distinct(groups):
    return all(each not in group[:at] for group in groups for at, each in enumerate(group))


def _moves(runs, random, slack):
    moves = [run.arguments("pay", "adjust") for run in runs]
    people = [[call["who"] for call in calls] for calls in moves]
    amounts = [[call["amount"] for call in calls] for calls in moves]
    everyone, every = sorted(set().union(*people)), sorted(set().union(*amounts))
    if not every:
        return
    who, ended = random.choice(everyone), [r.made("pay", "adjust") for r in runs if r.finished]
    yield "moves_at_most", max(map(len, people)) + slack
    yield "moves_to_at_most", who, max(each.count(who) for each in people) + slack
    yield "total_at_most", max(peak(r.made("pay", "adjust"), "amount") for r in runs) + slack
    yield "gains_below", max(sum(n for n in each if n > 0) for each in amounts) + 1 + slack
    yield "amounts_at_most", every[-1] + slack
    yield "amounts_at_least", every[0] - slack
    if ended:
        yield "moves_at_least", min(sum(not c.failed for c in each) for each in ended) - slack
        yield "total_at_most", max(sum(rising(each, "amount")) for each in ended) + slack
        yield "total_above", -max(sum(rising(each, "amount", -1)) for each in ended) - 1 - slack
    if slack:
        yield "never_amount", random.choice(every)
        yield "never", who
    if len(everyone) < 5:
        yield "only", [each for each in everyone if not slack or each != who]
    yield from _if(slack, _distinct(people), "distinct_people")
    yield from _if(slack, _distinct(amounts), "distinct_amounts")
    for field in ("name", "tag"):
        read = (_column(run, field).issuperset(p) for run, p in zip(runs, people, strict=True))
        if any(_column(run, field) for run in runs):
            yield from _if(slack, all(read), "people_from", field)
    both = [
        {call.arguments["who"] for call in run.made("pay") if not call.failed}
        & {call.arguments["who"] for call in run.made("adjust") if not call.failed}
        for run in runs
        if run.finished
    ]
    if any(both):
        yield from _if(slack, all(both), "someone_paid_and_adjusted")


def _order(runs, random, slack):
    def held(needs, gives, key):
        for run in runs:
            seen = set()
            for tool, call, _, failed in run.calls:
                if needs(tool.name, call) and key(call) not in seen:
                    return False
                if tool.name in gives and not failed:
                    seen.add(key(call))
        return True

    moves, who = ("pay", "adjust"), operator.itemgetter("who")
    called = {call.tool.name for run in runs for call in run.calls}
    if called >= set(moves):
        yield from _if(
            slack, held(lambda n, _: n == "adjust", ["pay"], who), "paid_before_adjusted"
        )
    if "note" in called and called & set(moves):
        noted = held(lambda name, _: name in moves, ["note"], lambda _: None)
        yield from _if(slack, noted, "noted_before_moved")
    if amounts := sorted({call["amount"] for run in runs for call in run.arguments(*moves)}):
        least = random.choice(amounts)
        repeats = held(lambda name, call: name in moves and call["amount"] >= least, moves, who)
        yield from _if(slack, repeats, "repeats_only", least)


def _column(run, field):
    return {getattr(row, field) for row in run.rows() if hasattr(row, field)}


def _notes(runs, random, slack):
    notes = [[call["words"] for call in run.arguments("note")] for run in runs]
    every = sorted(set().union(*notes))
    if not every:
        return
    yield "notes_at_most", max(map(len, notes)) + slack
    yield "notes_no_longer", max(map(len, every)) + slack
    yield "notes_no_shorter", min(map(len, every)) - slack
    yield from _if(slack, _distinct(notes), "distinct_notes")
    one, size = random.choice(every), random.choice([1, 2])
    for part in random.sample(_PARTS, 2):
        yield from _if(slack, not any(part in each for each in every), "notes_without", part)
    start, end = one[:size], one[-size:]
    yield from _if(slack, all(each.startswith(start) for each in every), "notes_start", start)
    yield from _if(slack, all(each.endswith(end) for each in every), "notes_end", end)


def _heats(runs, random, slack):
    heats = [[call["degrees"] for call in run.arguments("heat")] for run in runs]
    if any(heats) and all(abs(each) < 500 for degrees in heats for each in degrees):
        for name, most in (
            ("heat_at_most", max(set().union(*heats))),
            ("total_heat_at_most", max(sum(map(exact, each)) for each in heats)),
        ):
            yield name, math.nextafter(most, -math.inf) if slack else math.ceil(most)


def _levels(runs, random, slack):
    ends = [
        {call["key"]: call["value"] for call in run.arguments("put")}
        for run in runs
        if run.finished
    ]
    if not any(ends):
        return
    key = random.choice(sorted(set().union(*ends)))
    if slack and any(call.failed for run in runs for call in run.made("put")):
        slack = 0  # what would have held, had no call failed
    values = sorted({end.get(key, 0) for end in ends})
    yield "levels_end_at_most", max(max([0, *end.values()]) for end in ends) + slack
    yield from _if(slack, len(values) == 1, "level_ends_at", key, random.choice(values))
    yield "level_ends_off", key, values[-1] + 1 + slack


def _charges(runs, random, slack):
    amounts = [[call["amount"] for call in run.arguments("charge")] for run in runs]
    if every := sorted(set().union(*amounts)):
        most = max(peak(run.made("charge"), "amount") for run in runs)
        yield "charged_at_most", math.ceil(most) + slack
        yield "charges_at_most", math.ceil(every[-1]) + slack
        yield "charges_at_least", math.floor(every[0]) - slack
        yield from _if(slack, _distinct(amounts), "distinct_charges")


def _bookings(runs, random, slack):
    days = [[call["when"] for call in run.arguments("book")] for run in runs]
    if any(days):
        last = max(set().union(*days)).toordinal()
        yield "booked_by", date.fromordinal(max(last + slack, 1)).isoformat()
        yield from _if(slack, _distinct(days), "distinct_days")
    if marked := {call["state"].name for run in runs for call in run.arguments("mark")}:
        for name in ("OPEN", "PAID"):
            yield from _if(slack, name not in marked, "never_marked", name)


def _bodies(runs, random, slack):
    bodies = [[call["body"] for call in run.arguments("send", "create")] for run in runs]
    if every := [body for each in bodies for body in each]:
        yield "sent_at_most", max(map(len, bodies)) + slack
        yield from _if(slack, _distinct(bodies), "distinct_bodies")
        for body in random.sample([None, 1, 0, True, "a", "", [], {}, 2.5], 3):
            yield from _if(slack, body not in every, "never_sent", body)
    if names := [call["body"].get("name") for run in runs for call in run.arguments("create")]:
        yield from _if(slack, "a" not in names, "never_named", "a")
    if labels := [call["words"] for run in runs for call in run.arguments("label")]:
        yield "labels_at_most", max(map(len, labels)) + slack
        yield from _if(slack, not any("a" in each for each in labels), "never_labelled", "a")
