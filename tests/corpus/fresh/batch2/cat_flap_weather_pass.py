"""Task: tell the household whether the cat can go out; if so open the flap briefly, then lock it."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import lock_door, read_temperature, someone_home, unlock_door


def mild(celsius: float) -> bool:
    return 4.0 <= celsius <= 28.0


@clauz3.guarantee(home.only_unlock(["cat-flap"]))
@clauz3.guarantee(home.all_locked_at_end())
@clauz3.guarantee(emails.at_most(1))
def main() -> None:
    let_out = someone_home() and mild(read_temperature("garden"))
    if let_out:
        unlock_door("cat-flap")
    send_email("household@example.com", "The cat can go out." if let_out else "The cat stays in.")
    if let_out:
        lock_door("cat-flap")
