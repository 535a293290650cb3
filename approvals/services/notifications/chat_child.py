"""The process in which Apprise runs. Given a URL and no message, it only checks the URL."""

import json
import resource
import sys
from contextlib import suppress

_MAX_BYTES = 256 * 1024 * 1024


def main() -> bool:
    with suppress(ValueError, OSError):  # macOS may refuse, and the deadline still holds there
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_BYTES, _MAX_BYTES))
    import apprise

    order = json.load(sys.stdin)
    chat = apprise.Apprise(asset=apprise.AppriseAsset(http_redirects=False, async_mode=False))
    if not chat.add([order["url"]]):  # in a list, or Apprise would split it again
        return False
    if "body" not in order:
        return True
    # Without a format, Apprise would pass the body on to be read as the service's markup.
    return bool(chat.notify(order["body"], order["title"], body_format=apprise.NotifyFormat.TEXT))


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
