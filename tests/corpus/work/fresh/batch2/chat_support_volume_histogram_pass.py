"""Post a small histogram of when support requests arrive, by weekday."""

import calendar
import statistics
from datetime import datetime, timedelta, timezone

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, post_message


def messages(channel: str, oldest: float, cursor=None, pages_left: int = 5) -> list:
    page = get_history(channel, oldest=oldest, cursor=cursor, limit=200)
    found = list(page.get("messages", []))
    if page.get("has_more") and pages_left > 1:
        found += messages(channel, oldest, page["response_metadata"]["next_cursor"], pages_left - 1)
    return found


@clauz3.guarantee(chat.history_pages_at_most(5))
@clauz3.guarantee(chat.only_read_channels(["#support"]))
@clauz3.guarantee(chat.only_channels(["#support-leads"]))
def main() -> list:
    since = datetime.now(timezone.utc) - timedelta(weeks=4)
    requests = messages("#support", since.timestamp())
    per_day = [0] * 7
    for request in requests:
        per_day[datetime.fromtimestamp(float(request["ts"]), timezone.utc).weekday()] += 1
    if requests:
        peak = max(per_day)
        chart = "\n".join(f"{day} {'#' * (n * 20 // peak):20} {n}" for day, n in zip(calendar.day_abbr, per_day))
        replies = statistics.fmean(r.get("reply_count", 0) for r in requests)
        post_message("#support-leads", f"```{chart}```\nAverage replies per request: {replies:.1f}")
    return per_day
