"""How a proof can end. This module imports nothing of ours, so the command can load it quickly."""

from typing import Literal

Verdict = Literal["proved", "bounded", "refuted", "unknown", "unsupported"]

# Under these the guarantees and the worst case hold, so the program goes on to a reviewer.
ACCEPTED = ("proved", "bounded")
