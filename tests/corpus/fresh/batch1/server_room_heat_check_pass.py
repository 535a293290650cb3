"""Task: sample the server room five times; if it runs hot, cool it and tell facilities."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import read_temperature, set_thermostat


@clauz3.guarantee(home.temperature_between(16, 18))
@clauz3.guarantee(emails.recipient_at_most("facilities@example.com", 1))
@clauz3.guarantee(emails.only(["facilities@example.com"]))
def main() -> None:
    samples = [read_temperature("server-room") for _ in range(5)]
    mean = sum(samples) / len(samples)
    if mean > 27 or max(samples) > 32:
        set_thermostat("server-room", 16 if mean > 30 else 18)
        send_email("facilities@example.com", f"Server room averages {mean:.1f} C, peak {max(samples):.1f} C.")
