"""Builds small programs over the corpus's layers."""

import functools
import textwrap
from pathlib import Path

from clauz3.loading import load
from prover.diagnostics import Limits
from prover.proving import prove

CORPUS = Path(__file__).parent.parent / "corpus"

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


@functools.cache
def catalogue():
    return load([CORPUS / "tools"], shipped=False)


def program(body, *guarantees, before="", parameters="", header=HEADER):
    stated = "".join(f"@clauz3.guarantee({each})\n" for each in guarantees)
    indented = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"{header}{textwrap.dedent(before)}\n{stated}def main({parameters}):\n{indented}\n"


def proof_of(source, inputs=None, layers=None, refute=True):
    # A generous clock: the solver's and the search's own limits decide the verdict.
    return prove(source, layers or catalogue(), inputs, Limits(seconds=120, refute=refute))


def line_of(source, diagnostic):
    return source.splitlines()[diagnostic.line - 1].strip()
