"""The outside world of the `office` layer, and programs that act on it."""

from django.utils import timezone

from approvals.lifecycle import running
from approvals.models import Run
from clauz3 import ToolError

LAYER = """
import clauz3
from tests.approvals.resuming.office import world

@clauz3.trusted(read_only=True, local=True)
def names() -> list[str]:
    return list(world.names)

@clauz3.trusted
@clauz3.shown("Post a letter", noun="letter/letters")
def post(to: str) -> None:
    world.act(to)

@clauz3.ensures(lambda result: result > 0)
@clauz3.trusted
def open_ticket(title: str) -> int:
    world.act(title)
    return 100 + len(world.effects)

@clauz3.requires(lambda amount: amount > 0)
@clauz3.trusted
def pay(to: str, amount: int) -> None:
    world.act(to)

@clauz3.contract
def at_least(letters: int) -> clauz3.ContractSpec:
    return clauz3.effect(post).count() >= letters
"""


def program(*body, guarantee=None):
    return "\n".join(
        [
            "import clauz3",
            "from clauz3 import calls",
            "from tools.office.trusted.layer import at_least, names, open_ticket, pay, post",
            *([f"@clauz3.guarantee({guarantee})"] if guarantee else []),
            "def main():",
            *(f"    {line}" for line in body),
            "",
        ]
    )


POSTS = ("for name in names()[:4]:", "    post(name)")
LETTERS = program(*POSTS, guarantee="calls.at_most(post, 4)")


class Killed(BaseException):
    """The worker's process is gone, so nothing catches this."""


class World:
    """`before` and `after` have, by a call's first argument, what befalls its next call."""

    def __init__(self):
        self.names, self.effects, self.before, self.after = ["ann", "bo", "cy", "di"], [], {}, {}

    def act(self, name):
        self.before.pop(name, lambda: None)()
        self.effects.append(name)
        self.after.pop(name, lambda: None)()


world = World()


def refuse():
    raise ToolError("The office is closed.")


def kill():
    raise Killed


def give_up_on(request):
    Run.objects.filter(request=request).update(lease_until=timezone.now())
    running.interrupt_if_lapsed(request.id)
