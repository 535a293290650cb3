"""Builds small programs over the corpus's layers, or over the shipped ones."""

import functools
import textwrap
from pathlib import Path

import pytest

from clauz3._loading import load
from prover.diagnostics import Limits
from prover.proving import prove

CORPUS = Path(__file__).parent.parent / "corpus"
ACCEPTED = ("proved", "bounded")

HEADER = """\
import clauz3, itertools, json, math, operator, re
from collections import Counter, defaultdict
from dataclasses import dataclass
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, list_invoices, pay
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import assign_ticket, close_ticket, list_customers, open_tickets
from tools.crm.trusted.schemas import Customer
from tools.email.trusted import contracts as email
from tools.email.trusted.effects import send_email
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import list_dir, read_file, write_file
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import list_doors, lock_door, read_temperature, unlock_door
"""

SHIPPED_HEADER = """\
import clauz3, json
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, list_payees, pay
from tools.email.trusted import contracts as email
from tools.email.trusted.effects import send_email
from tools.http.trusted import contracts as http
from tools.http.trusted.effects import http_get
URL = "https://example.com/"
"""


@functools.cache
def catalogue(folder="."):
    return load([CORPUS / folder / "tools"], shipped=False)


def layers_for(file):
    """Those that a program of the corpus was written for."""
    return catalogue("work") if file.is_relative_to(CORPUS / "work") else catalogue()


@functools.cache
def shipped():
    return load()


@functools.cache
def shop():
    """A layer with no contracts, like those that are connected."""
    return load([Path(__file__).parent / "tools"], shipped=False)


def program(body, *guarantees, before="", parameters="", header=HEADER):
    stated = "".join(f"@clauz3.guarantee({each})\n" for each in guarantees)
    indented = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"{header}{textwrap.dedent(before)}\n{stated}def main({parameters}):\n{indented}\n"


def proof_of(source, inputs=None, layers=None, refute=True, seconds=120):
    # A generous clock: the solver's and the search's own limits decide the verdict.
    return prove(source, layers or catalogue(), inputs, Limits(seconds=seconds, refute=refute))


def spin(*_):
    while True:
        pass


def line_of(source, diagnostic):
    return source.splitlines()[diagnostic.line - 1].strip()


def job(body, *guarantees, before=""):
    """A program over the shipped layers, where some tools are read-only."""
    return program(body, *guarantees, before=before, header=SHIPPED_HEADER)


def proof_of_job(source, refute=True):
    return proof_of(source, {}, shipped(), refute)


def stopping(source, proof):
    """Each line at which a run may stop, and whether that may follow a change."""
    lines = source.splitlines()
    return {lines[stop["line"] - 1].strip(): stop["after_change"] for stop in proof.stops}


def twins(table):
    """Each row is a correct program, and the one edit that makes it break a guarantee."""
    return pytest.mark.parametrize(("source", "old", "new"), table.values(), ids=table)


def check_twins(source, old, new):
    layers = shipped() if source.startswith(SHIPPED_HEADER) else catalogue()
    right = proof_of(source, {}, layers, refute=False)
    assert right.verdict in ACCEPTED, right.diagnostics
    assert source.count(old) == 1
    # A false proof would take about as long as the true one. Giving up can take far longer.
    seconds = 1 + 3 * right.elapsed_ms / 1000
    wrong = proof_of(source.replace(old, new), {}, layers, refute=False, seconds=seconds)
    assert wrong.verdict in ("unknown", "refuted"), wrong.diagnostics
