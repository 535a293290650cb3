"""What a real tool touches is what the proved contract allowed.

Each program gets its argument from an input, behind a guard as naive as the prover accepts. It is
proved once, for all inputs. The tool then runs with no gate to help it, and the world is examined.
"""

import email.policy
import itertools
import posixpath
import textwrap
from collections import Counter
from contextlib import suppress
from urllib.parse import unquote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clauz3 import ToolError
from tests.prover.programs import program, proof_of

seeded = settings(
    derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)


@pytest.fixture
def proved(shipped, perform):
    """Proves a program, and returns a function that runs its body on the real tools."""

    def prove(layer, guarantee, body):
        tools = [each.name for each in shipped.tools.values() if each.layer == layer]
        header = f"import clauz3\nfrom tools.{layer}.trusted import contracts, effects\n"
        source = program(body, f"contracts.{guarantee}", header=header, parameters="text: str")
        proof = proof_of(source, layers=shipped)
        assert proof.verdict == "proved", proof.diagnostics
        real = {
            name: staticmethod(lambda *a, n=name: perform(f"{layer}.{n}", *a)) for name in tools
        }

        def run(text):
            with suppress(ToolError, ValueError, LookupError):  # a refusal ends the run
                exec(textwrap.dedent(body), {"effects": type("Real", (), real), "text": text})

        return run

    return prove


def joined(*pieces):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=5).map("".join)


def test_mail_reaches_one_address_in_the_domain(proved, smtp_server, monkeypatch):
    for name, value in smtp_server.environment.items():
        monkeypatch.setenv(name, value)
    body = "effects.send_email(text + '@example.com', text, text)"
    run = proved("email", "only_domain('example.com')", body)

    @seeded
    @given(joined("ann", "bo", "eve@other.example", *',; <>"(%!.+', "\r\n", "Bcc:", "=?", "\u2028"))
    def check(text):
        sent = len(smtp_server.received)
        run(text)
        for recipients, message in smtp_server.received[sent:]:
            assert recipients == message.get_all("To") == [f"{text}@example.com"]
            assert (text.count("@"), message["Cc"], message["Bcc"]) == (0, None, None)

    check()
    assert len(smtp_server.received) > 5


@pytest.mark.parametrize("banned", ["ab", "é", "a\nb", "b\r\n"], ids=ascii)
def test_no_email_that_is_sent_holds_the_banned_text(proved, data, banned):
    banned_line = banned.replace("\r", "")
    body = f"""
        if "\\r" not in text and {banned_line!r} not in text + "\\n":
            effects.send_email("jo@x.org", text)
            effects.send_email("jo@x.org", "", text)
    """
    run, sent = proved("email", f"never_contains({banned!r})", body), []

    @seeded
    @given(joined(*"ab \n\r\t", "日本語" * 6, "x" * 70, "\udcc3\udca9", "a b", "=?utf-8?q?a=62?="))
    def check(text):
        run(text)
        for file in data.glob("outbox/*.eml"):
            sent.append(email.message_from_bytes(file.read_bytes(), policy=email.policy.default))
            file.unlink()
            assert banned_line not in sent[-1].get_content()
            assert sent[-1]["Subject"].strip() in ("", text.strip())

    check()
    assert len(sent) > 20


def test_files_are_touched_only_in_the_folder(proved, tmp_path, monkeypatch):
    body = """
        path = "work/" + text
        if not any(odd in path + "/" for odd in ("//", "/./", "/../")):
            effects.write_file("work/seen", effects.read_file(path))
            effects.copy_file(path, path + "-copy")
            effects.write_file(path, "changed")
            effects.delete_file(path)
    """
    run, worlds, counts = (
        proved("files", "only_under(['work'])", body),
        itertools.count(),
        Counter(),
    )
    segments = st.sampled_from(["a", "a", "sub", "..", ".", "", "work-old", "to-a", "to-old", "up"])

    @seeded
    @given(st.lists(segments, min_size=1, max_size=3).map("/".join))
    def check(text):
        world = tmp_path / str(next(worlds))
        work, others = (
            world / "root/work",
            [world / "a", world / "root/a", world / "root/work-old/a"],
        )
        for file in (*others, work / "a", work / "sub/a"):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("outside" if file in others else "inside")
        for name, target in ("to-a", others[1]), ("to-old", others[2].parent), ("up", world):
            (work / name).symlink_to(target)
        monkeypatch.setenv("CLAUZ3_FILES_ROOT", str(world / "root"))
        run(text)
        outside = [p for folder in others for p in folder.parent.iterdir() if p.is_file()]
        assert {path: path.read_text() for path in outside} == dict.fromkeys(others, "outside")
        if (work / "seen").exists():
            counts[(work / "seen").read_text()] += 1

    check()
    assert counts.keys() == {"inside"}


@pytest.mark.parametrize("contract", ["only_hosts", "only_under"])
def test_a_request_reaches_only_the_named_host(proved, listener, monkeypatch, contract):
    named, other = listener(b"ok", 302), listener()
    monkeypatch.setenv("CLAUZ3_HTTP_HOSTS", f"http://{named.host} http://{other.host}")
    prefix = f"http://{named.host}/" + "v1/" * (contract == "only_under")
    argument = repr(prefix if contract == "only_under" else [named.host])
    body = f"if text.startswith({prefix!r}) and '..' not in text:\n    effects.http_get(text)"
    run = proved("http", f"{contract}({argument})", body)

    @seeded
    @given(joined("a", *"/@?#\\.:", "%2e", "%2f", "%2e%2e/", "%25", other.host, "http://", "\t"))
    def check(text):
        before = len(named.targets)
        run(prefix + text)
        assert other.targets == [] and len(named.targets) <= before + 1
        for method, target in named.targets[before:]:
            path = posixpath.normpath(unquote(unquote(target.partition("?")[0]))) + "/"
            assert method == "GET" and f"http://{named.host}{path}".startswith(prefix)

    check()
    assert len(named.targets) > 20
