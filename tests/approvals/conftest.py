"""The cast: an agent and its rival, a reviewer, an admin, an auditor and a person with no role."""

import re
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, User
from django.db import connection, connections
from django.test import Client
from django.utils import timezone

from approvals.base import layers
from approvals.base.signing import create_key_if_missing
from approvals.base.sql.triggers import APPEND_ONLY
from approvals.governance import versions
from approvals.governance.rules import editing, named_lists
from approvals.lifecycle import review, submission
from approvals.models import Agent, Budget, NamedList, Policy, Request, Route, Rule
from approvals.services.agents import tokens
from approvals.services.gateway import editing as routes
from approvals.workers import tasks
from clauz3._declarations import signatures
from prover import supervised
from tests.harness.sources import HELLO


@pytest.fixture(autouse=True)
def data(db, tmp_path, monkeypatch):
    """Each test has its own outbox and ledger."""
    create_key_if_missing()
    if connection.vendor == "postgresql" and connection.in_atomic_block:  # it will never commit
        connection.cursor().execute("SET CONSTRAINTS clauz3_sealing IMMEDIATE")
    layers.refresh(), layers._with_routes.cache_clear()  # an earlier test's routes are rolled back
    monkeypatch.setenv("CLAUZ3_OUTBOX", str(tmp_path / "outbox"))
    monkeypatch.setenv("CLAUZ3_LEDGER", str(tmp_path / "ledger.sqlite3"))


@pytest.fixture(autouse=True)
def only_lifecycle_changes_a_request(db):
    """In every test here: of the app's modules, the one that writes to that table is its own."""
    strays = []

    def watch(execute, sql, *rest):
        if re.search(r'(UPDATE|INSERT INTO|DELETE FROM) "approvals_request"', sql):
            modules = (
                frame.f_globals["__name__"] for frame, _ in traceback.walk_stack(sys._getframe(1))
            )
            ours = (name for name in modules if name.startswith(("approvals.", "tests.")))
            passing_on = ("approvals.base.sql.", "approvals.base.audit.")
            writer = next(name for name in ours if not name.startswith(passing_on))
            if not writer.startswith(("approvals.lifecycle.", "approvals.base.leases", "tests.")):
                strays.append(writer)
        return execute(sql, *rest)

    with connection.execute_wrapper(watch):
        yield
    assert strays == []


@pytest.fixture(autouse=True)
def tools_see_the_tests_transaction(db, monkeypatch):
    """A tool runs on a thread of its own, where a new connection would see nothing of the test."""
    ours, offered = connections["default"], signatures.offered

    @contextmanager
    def around_a_call(signer):
        with offered(signer), ExitStack() as stack:
            if ours.in_atomic_block and threading.current_thread().name == "tool":
                ours.inc_thread_sharing(), stack.callback(ours.dec_thread_sharing)
                connections["default"] = ours
                stack.callback(connections.__delitem__, "default")
            yield

    monkeypatch.setattr(signatures, "offered", around_a_call)


@pytest.fixture
def outbox(tmp_path):
    return lambda: [path.read_text() for path in sorted(tmp_path.glob("outbox/*.eml"))]


@pytest.fixture
def commits(transactional_db):
    """Real commits, as threads and on_commit need."""
    yield
    # Django empties the tables next, and then has the triggers installed again.
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DROP FUNCTION clauz3_append_only CASCADE")
        else:
            for table in APPEND_ONLY:
                cursor.execute(f"DROP TRIGGER {table}_no_delete")


@pytest.fixture
def race(commits):
    """Call `action(i)` on so many threads at once, each with its own connection."""

    def run(count, action):
        start = threading.Barrier(count)

        def runner(index):
            try:
                connection.ensure_connection()
                start.wait(30)
                return action(index)
            finally:
                connections.close_all()

        with ThreadPoolExecutor(count) as pool:
            return list(pool.map(runner, range(count)))

    return run


def _person(name, *groups):
    user = User.objects.create_user(name, password="secret")
    user.groups.set(Group.objects.get_or_create(name=each)[0] for each in groups)
    return user


@pytest.fixture
def reviewer():
    return _person("rita", "reviewer")


@pytest.fixture
def admin():
    return _person("adam", "admin")


@pytest.fixture
def auditor():
    return _person("audrey", "auditor")


@pytest.fixture
def owner():
    return _person("otto")


@pytest.fixture
def agent(owner):
    return Agent.objects.create(name="mailer", owner=owner)


@pytest.fixture
def rival(owner):
    return Agent.objects.create(name="rival", owner=owner)


class Caller(Client):
    def send(self, route, body=None, **options):
        """POST JSON to the API."""
        return self.post(f"/api/v1/{route}", body, content_type="application/json", **options)

    def fetch(self, route, **query):
        return self.get(f"/api/v1/{route}", query)


@pytest.fixture
def acting_as():
    def client(who, **options):
        if isinstance(who, Agent):
            return Caller(headers={"Authorization": f"Bearer {tokens.issue(who, by=None)[1]}"})
        caller = Caller(**options)
        if who:
            caller.force_login(who)
        return caller

    return client


@pytest.fixture
def api(acting_as, agent):
    return acting_as(agent)


@pytest.fixture
def submitted(agent):
    def make(program=HELLO, inputs=None, intent=""):
        return submission.submit(agent, program=program, inputs=inputs or {}, intent=intent)

    return make


@pytest.fixture
def proved(submitted):
    """A request that the prover has seen, whatever it said."""

    def make(*args, **kwargs):
        request = submitted(*args, **kwargs)
        tasks.prove(request.id)
        return Request.objects.get(pk=request.id)

    return make


@pytest.fixture
def approved(proved, reviewer):
    def make(*args, **kwargs):
        request = proved(*args, **kwargs)
        assert request.state == "pending", request.proof
        review.decide(request.id, reviewer, "approve", digest=request.digest)
        return Request.objects.get(pk=request.id)

    return make


@pytest.fixture
def ran(approved):
    def make(*args, **kwargs):
        request = approved(*args, **kwargs)
        tasks.run(request.id)
        return Request.objects.get(pk=request.id)

    return make


@pytest.fixture
def misproving(monkeypatch):
    """Within `with misproving(change)`, `change` edits each proof before the service has it."""

    @contextmanager
    def during(change):
        honest = supervised.prove_and_ask

        def prove(*args):
            proof, answers = honest(*args)
            change(proof)
            return proof, answers

        with monkeypatch.context() as patch:
            patch.setattr(supervised, "prove_and_ask", prove)
            yield

    return during


@pytest.fixture
def later(monkeypatch):
    """Move Django's clock on."""

    def advance(**delta):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**delta))

    return advance


@pytest.fixture
def rule(admin):
    """Saves a rule, or a new version of it. A clause is `("email.at_most", 1)`."""

    def save(*clauses, name="mail", action="approve", tools=("email.send_email",), **more):
        definition = {
            "name": name,
            "action": action,
            "tools": list(tools),
            "clauses": [{"contract": contract, "args": args} for contract, *args in clauses],
            "irreversible_ok": True,
            **more,
        }
        return editing.save(definition, admin, replacing=_version(Rule, name))

    return save


@pytest.fixture
def named_list(admin):
    def save(*entries, name="phonebook", **more):
        named = NamedList(name=name, entries=list(entries), **more)
        return named_lists.save(named, admin, replacing=_version(NamedList, name))

    return save


@pytest.fixture
def budget(admin):
    """By default, dollars withdrawn by each agent in a day."""

    def save(cap, name="spending", **more):
        fields = {"tools": ["bank.withdraw"], "sum": "amount", "window_seconds": 86400, **more}
        made = Budget(name=name, cap=cap, **fields)
        return versions.save(made, admin, replacing=_version(Budget, name))

    return save


@pytest.fixture
def policy(admin):
    def save(name="two", **fields):
        return versions.save(Policy(name=name, **fields), admin, replacing=_version(Policy, name))

    return save


@pytest.fixture
def route(admin):
    def save(name="accounts", upstream="https://api.example.com/v1", **more):
        fields = {"upstream": upstream, "scope": name, "reversibility": "irreversible", **more}
        return routes.save({"name": name, **fields}, admin, replacing=_version(Route, name))

    return save


@pytest.fixture
def person():
    """Makes one, in the named groups."""
    return _person


def _version(kind, name):
    return kind.objects.filter(name=name).values_list("version", flat=True).first()


SHOP = '''
import clauz3
from clauz3 import ContractSpec, FilePath, contract, effect

@clauz3.trusted
def refund(till: int, log: str) -> None: ...

@contract
def only_tills(tills: list[int]) -> ContractSpec:
    """Refunds only at these tills."""
    return effect(refund).all(lambda e: e.till in tills)

@contract
def logged(path: FilePath) -> ContractSpec:
    """Refunds are logged in this file."""
    name = path.value
    return effect(refund).all(lambda e: e.log == name)
'''


@pytest.fixture
def own_layer(tmp_path, monkeypatch):
    """Loads one more layer, from its source, as `tools.NAME.trusted.layer`."""

    def load(name, source):
        folder = tmp_path / f"tools/{name}/trusted"
        folder.mkdir(parents=True)
        (folder / "layer.py").write_text(source)
        monkeypatch.setenv("CLAUZ3_LAYERS", str(folder))
        layers.loaded.cache_clear(), layers.refresh()

    yield load
    layers.loaded.cache_clear()


@pytest.fixture
def shop(own_layer):
    """One more layer, with kinds of argument that the shipped ones lack."""
    own_layer("shop", SHOP)
