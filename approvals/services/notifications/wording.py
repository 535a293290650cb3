"""What mail and chat say. Of all that an agent wrote, only the values in guarantees appear."""

import re
from typing import NamedTuple

from django.utils import timezone

from approvals.models import Delivery, Request, State
from approvals.models.requests import IN_REVIEW
from clauz3._contracts.sentences import Part

# Each chat service and mail reader finds its own markup, links and mentions, even in plain text,
# and Apprise can escape only some of that. So we keep the few characters that mean nothing to any.
_UNSAFE = re.compile(r"""[^A-Za-z0-9 ,"'_-]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|(?<=[ -])[ -]""")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_NAMES = {"@": "at", ".": "dot", "/": "slash", ":": "colon", "\\": "backslash"}

# In characters. The whole must fit in 2,000, the most that Discord takes.
_MAX_SENTENCE = 300
_MAX_SENTENCES = 1000


class Note(NamedTuple):
    title: str
    body: str


def note(delivery: Delivery) -> Note:
    request = delivery.request
    if delivery.state == State.PENDING:
        answered = delivery.was == State.NEEDS_INFO
        title = "Question answered, approval needed" if answered else "Approval needed"
        paragraphs = _review(request)
    elif delivery.was == State.STANDING:
        title = f"Standing approval {'revoked' if delivery.state == State.CANCELLED else 'lapsed'}"
        paragraphs = ["It approves no more runs. Its page says why:", request.url]
    elif delivery.state == State.INTERRUPTED:
        title = "Run interrupted"
        paragraphs = ["The run was cut short. Check which of its calls took effect:", request.url]
    elif delivery.was == State.RUNNING and request.run.code == "preview-changed":
        title = "Run refused"
        paragraphs = ["It no longer matches its preview, so nothing was changed:", request.url]
    elif delivery.was == State.RUNNING:
        title = "Run failed"
        paragraphs = ["The run failed. The calls that it had made still stand:", request.url]
    elif request.resumes_id:
        title = "Resume failed"
        paragraphs = ["It could not start, so nothing more was done:", request.url]
    elif delivery.was in IN_REVIEW:
        title = "Request failed"
        paragraphs = ["It could not be proved again, so nothing was done:", request.url]
    else:
        title = "Run failed"
        paragraphs = ["The approved run could not start, so nothing was done:", request.url]
    # An agent's name is safe to include: an admin chose it, and it is a slug.
    return Note(f"{title}: {request.agent.name} ({request.id[:12]})", "\n\n".join(paragraphs))


def value(text: str) -> str:
    """Quote an agent's value in « », spelling out characters that could be markup or hidden."""
    return f"«{text if _NUMBER.fullmatch(text) else _UNSAFE.sub(_spelt, text)}»"


def _spelt(found: re.Match[str]) -> str:
    return f"({_NAMES.get(found[0], f'U+{ord(found[0]):04X}')})"


def _review(request: Request) -> list[str]:
    tools = ", ".join(request.tools) or "no tools"
    paragraphs = [f"The agent {request.agent.name} wants to run a program that can call {tools}."]
    if request.standing:
        paragraphs.append(
            f"It asks for a standing approval: {request.standing_in_words}, with any inputs. "
            "Nobody would be asked again. What follows is about each run."
        )
    if promises := [
        _sentence(each["sentence"]) for each in request.guarantees if not each["empty"]
    ]:
        paragraphs.append("\n".join(["Proved (the agent's values are in « »):", *_list(promises)]))
    gaps = any(each["status"] != "covered" for each in request.coverage)
    if not promises:
        paragraphs.append("Warning: it guarantees nothing about what it does.")
    elif gaps or any(each["empty"] for each in request.guarantees):
        paragraphs.append("Warning: its guarantees leave gaps.")
    if request.partway_lines:
        paragraphs.append(
            "Warning: an error could stop it partway. What it had done by then would stay done."
        )
    elif request.stops:
        paragraphs.append("An error could stop it, but only before it changes anything.")
    by = (
        f" by {timezone.localtime(request.expires_at):%d %b %H:%M %Z}" if request.expires_at else ""
    )
    return [*paragraphs, f"Read it in full, and decide{by}:\n{request.url}"]


def _sentence(parts: list[Part]) -> str:
    return "".join(
        value(part["value"]) if "value" in part else re.sub(r"\s+", " ", part["text"])
        for part in parts
    )


def _list(sentences: list[str]) -> list[str]:
    """Leave out a sentence that does not fit. Cutting it short could change what it promises."""
    lines: list[str] = []
    for each in sentences:
        if len(each) <= min(_MAX_SENTENCE, _MAX_SENTENCES - sum(map(len, lines))):
            lines.append(f"- {each}")
    if left_out := len(sentences) - len(lines):
        lines.append(f"- {left_out} not shown here, for lack of room.")
    return lines
