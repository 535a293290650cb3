"""Guarantees fitted to what a program was seen to do: either just true of it, or just false."""

import math
import operator

from tests.soundness.oracle import exact, peak

_PARTS = ["a", "b", "ab", ",", ".", "..", " ", "1", "-", "0", "A", "ss"]


def fitted(runs, random, slack):
    """Calls of contracts. With `slack` 0 the runs meet each; with -1, they break each."""
    families = (_moves, _order, _notes, _heats, _levels)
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
    return all(len(set(group)) == len(group) for group in groups)


def _moves(runs, random, slack):
    moves = [run.arguments("pay", "adjust") for run in runs]
    people = [[call["who"] for call in calls] for calls in moves]
    amounts = [[call["amount"] for call in calls] for calls in moves]
    everyone, every = sorted(set().union(*people)), sorted(set().union(*amounts))
    if not every:
        return
    who, ended = (
        random.choice(everyone),
        [a for a, r in zip(amounts, runs, strict=True) if r.finished],
    )
    yield "moves_at_most", max(map(len, people)) + slack
    yield "moves_to_at_most", who, max(each.count(who) for each in people) + slack
    yield "total_at_most", max(map(peak, amounts)) + slack
    yield "gains_below", max(sum(n for n in each if n > 0) for each in amounts) + 1 + slack
    yield "amounts_at_most", every[-1] + slack
    yield "amounts_at_least", every[0] - slack
    if ended:
        yield "moves_at_least", min(map(len, ended)) - slack
        yield "total_at_most", max(map(sum, ended)) + slack
        yield "total_above", min(map(sum, ended)) - 1 - slack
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
        {call["who"] for call in run.arguments("pay")}
        & {call["who"] for call in run.arguments("adjust")}
        for run in runs
    ]
    if any(both):
        yield from _if(slack, all(both), "someone_paid_and_adjusted")


def _order(runs, random, slack):
    def held(needs, gives, key):
        for run in runs:
            seen = set()
            for tool, call, _ in run.calls:
                if needs(tool.name, call) and key(call) not in seen:
                    return False
                if tool.name in gives:
                    seen.add(key(call))
        return True

    moves, who = ("pay", "adjust"), operator.itemgetter("who")
    called = {tool.name for run in runs for tool, _, _ in run.calls}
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
    answers = (each if type(each) is list else [each] for _, _, each in run.calls)
    return {getattr(row, field) for rows in answers for row in rows if hasattr(row, field)}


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
    values = sorted({end.get(key, 0) for end in ends})
    yield "levels_end_at_most", max(max([0, *end.values()]) for end in ends) + slack
    yield from _if(slack, len(values) == 1, "level_ends_at", key, random.choice(values))
    yield "level_ends_off", key, values[-1] + 1 + slack
