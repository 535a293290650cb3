"""An agent should be able to repair its program in one round."""

import pytest

from prover.diagnostics import Deadline
from prover.logic.z3_backend import Backend
from tests.prover.programs import job, line_of, proof_of_job


def lines_blamed(source):
    return [line_of(source, each) for each in proof_of_job(source).diagnostics]


def test_all_that_is_outside_the_subset_is_reported_at_once():
    outside = ["import requests", "import numpy", "x = ().__class__", 'eval("1")', "os.environ"]
    assert lines_blamed(job("\n".join(outside), before="import os.path")) == outside


def test_all_that_may_go_wrong_is_reported_at_once():
    wrong = ['pay("a", "b", balance("a") - 1)', 'send_email(http_get(URL), "Hello")', "print(nmae)"]
    body = "\n".join(f'if balance("c") > 5:\n    {each}' for each in wrong)
    assert set(lines_blamed(job(body))) == set(wrong)


@pytest.mark.parametrize(
    ("statement", "replacement"),
    [
        ("import requests", "http_get"),
        ("from urllib.request import urlopen", "http_get"),
        ("import smtplib", "send_email"),
        ("import pandas as pd", "csv"),
        ("import pytz", "zoneinfo"),
        ("from dateutil.parser import parse", "fromisoformat"),
        ("from pathlib import Path", "PurePosixPath"),
        ("from os import environ", "inputs"),
    ],
)
def test_a_refused_import_names_its_replacement(statement, replacement):
    source = job("pass", before=statement)
    [found] = proof_of_job(source).diagnostics
    assert line_of(source, found) == statement
    assert replacement in found.hint


def test_a_time_out_names_the_line_and_the_guarantee(monkeypatch):
    def check(self, *_, **__):
        Deadline(0).check()

    monkeypatch.setattr(Backend, "check", check)
    body = 'a, b = balance("a"), balance("b")\nif a + b < 5 and a > 0:\n    pay("a", "b", a)'
    source = job(body, "bank.max_spend(5)")
    proof = proof_of_job(source)
    [found] = proof.diagnostics
    assert (proof.verdict, found.code) == ("unknown", "too-hard")
    assert line_of(source, found) == "@clauz3.guarantee(bank.max_spend(5))"
    assert "timed out" in found.message
    assert proof.guarantees[0].text.rstrip(".") in found.message
