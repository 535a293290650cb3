import hashlib
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from records.audit import GENESIS, next_event
from records.export import BadExport, export, verify
from records.hashing import canonical
from records.keys import SigningKey

KEY = SigningKey.generate()
SAFE_INTEGERS = st.integers(1 - 2**53, 2**53 - 1)
NOON = datetime(2026, 1, 2, 12, tzinfo=UTC)


def chain(actors):
    events, head = [], GENESIS
    for actor in actors:
        content = {"big": 10**30, "text": "\0\ud800", "float": 1.0}
        events.append(
            next_event(
                head, at=NOON, kind="approved", actor=actor, subject="clr_1", content=content
            )
        )
        head = events[-1].head
    return events


EVENTS = chain(["ann", "bob", "zoë", "jie"])
LINES = list(export(EVENTS, KEY))
REWRITTEN = list(export(chain(["ann", "eve", "zoë", "jie"]), SigningKey.generate()))


def with_second(line):
    return [LINES[0], line, *LINES[2:]]


def edited(**fields):
    return with_second(json.dumps(json.loads(LINES[1]) | fields))


def test_a_saved_export_verifies(tmp_path):
    path = tmp_path / "audit.jsonl"
    path.write_text("".join(LINES) + "\n", encoding="utf-8-sig", newline="\r\n")
    with path.open("rb") as lines:
        verified = verify(lines, KEY.public_keys)
    assert (verified.events, verified.erased) == (4, 0)
    assert verified.checkpoint.hash == EVENTS[-1].hash


def test_an_empty_log_verifies():
    assert verify(export([], KEY), KEY.public_keys).events == 0


def test_the_chain_verifies_with_as_much_content_erased_as_it_announces():
    erased = [replace(event, content=None) for event in EVENTS]

    def announcing(count):
        facts = {"kind": "request.erased", "actor": "system", "content": {"events": count}}
        return export(
            [*erased, next_event(erased[-1].head, at=NOON, subject="clr_1", **facts)], KEY
        )

    assert verify(announcing(4), KEY.public_keys).erased == 4
    with pytest.raises(BadExport, match="erasure is not recorded: 1"):
        verify(announcing(3), KEY.public_keys)
    other = next_event(
        GENESIS, at=NOON, kind="rule.changed", actor="a", subject="rule:a", content=1
    )
    with pytest.raises(BadExport, match="not of a kind to erase"):
        verify(export([replace(other, content=None)], KEY), KEY.public_keys)


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (EVENTS[:2], "ends at event 2, but a kept document names 3"),
        (chain(["ann", "eve", "zoë", "jie"]), "line 3: the log was rewritten"),
    ],
)
def test_a_kept_head_exposes_what_was_done_before_the_service_signed(events, cause):
    assert verify(export(events, KEY), KEY.public_keys).events == len(events)
    assert verify(LINES, KEY.public_keys, [EVENTS[2].head]).events == 4
    with pytest.raises(BadExport, match=cause):
        verify(export(events, KEY), KEY.public_keys, [EVENTS[2].head])


@given(st.dictionaries(st.text("abz_", min_size=1), st.none() | st.text() | SAFE_INTEGERS))
def test_our_canonical_form_is_rfc_8785(fields):
    assert canonical(fields).encode() == rfc8785.dumps(fields)


def test_the_hash_is_as_documented():
    [event] = chain(["ann"])
    canonical = (
        f'{{"actor":"ann","at":"2026-01-02T12:00:00.000000Z","content_hash":"{event.content_hash}",'
        f'"kind":"approved","prev":"sha256:{"0" * 64}","seq":1,"subject":"clr_1","v":1}}'
    )
    assert event.hash == "sha256:" + hashlib.sha256(canonical.encode()).hexdigest()


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        pytest.param(edited(actor="eve"), 2, "event 2 was altered", id="edited"),
        pytest.param(edited(actor="\ud800"), 2, "event 2 was altered", id="surrogate"),
        pytest.param(edited(content="{}"), 2, "event 2 was altered", id="content"),
        pytest.param(edited(content="é"), 2, "event 2 was altered", id="non-ascii"),
        pytest.param(edited(note="ok"), 2, "'note'", id="added-field"),
        pytest.param(edited(seq=2.0), 2, "wrong type", id="float"),
        pytest.param(edited(v=2), 2, "version 2", id="newer"),
        pytest.param(with_second('{"actor":"eve",' + LINES[1][1:]), 2, "twice", id="repeat"),
        pytest.param(with_second("{"), 2, "not JSON", id="junk"),
        pytest.param(with_second("[" * 10**5), 2, "not JSON", id="deep"),
        pytest.param(with_second("[]"), 2, "not a JSON object", id="array"),
        pytest.param(with_second(REWRITTEN[1]), 3, "does not follow", id="rehashed"),
        pytest.param(LINES[1:], 1, "expected event 1", id="cut-head"),
        pytest.param(LINES[:1] + LINES[2:], 2, "expected event 2", id="removed"),
        pytest.param([LINES[1], LINES[0], *LINES[2:]], 1, "expected event 1", id="swapped"),
        pytest.param(LINES[:3], 4, "cut short", id="cut-tail"),
        pytest.param(LINES[:3] + LINES[4:], 4, "signed at event 4", id="cut-before-checkpoint"),
        pytest.param([*export(EVENTS[:3], KEY), LINES[3]], 6, "cut short", id="appended"),
        pytest.param(REWRITTEN[:4] + LINES[4:], 5, "not the ones", id="rewritten"),
        pytest.param(REWRITTEN, 5, "unknown key", id="resigned"),
        pytest.param([], 1, "empty", id="empty"),
    ],
)
def test_the_first_bad_record_is_named(lines, line, cause):
    with pytest.raises(BadExport, match=cause) as caught:
        verify(lines, KEY.public_keys)
    assert caught.value.line == line
