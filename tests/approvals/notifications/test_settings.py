import os
import subprocess
import sys

import pytest

from clauz3site import outbound
from tests.harness.service import CLAUZ3

HOOK = "http://127.0.0.1/s3cret"


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"MAIL_URL": "imap://u:s3cret@127.0.0.1"}, "CLAUZ3_MAIL_URL must"),
        ({"MAIL_URL": "smtp://u:s3cret/x@127.0.0.1"}, "CLAUZ3_MAIL_URL must"),
        ({"MAIL_URL": "smtp://u:s3cret@127.0.0.1"}, "set CLAUZ3_MAIL_FROM"),
        ({"WEBHOOK_URLS": f"{HOOK},ftp://s3cret"}, "URL 2 of CLAUZ3_WEBHOOK_URLS"),
        ({"WEBHOOK_URLS": HOOK, "WEBHOOK_SECRET": "s3cret"}, "set CLAUZ3_WEBHOOK_SECRET"),
        ({"WEBHOOK_URLS": HOOK}, "set CLAUZ3_WEBHOOK_SECRET"),
        ({"WEBHOOK_URLS": HOOK, "WEBHOOK_SECRET": "s3cret s3cret"}, "one for each URL"),
        ({"MAIL_URL": "smtp+tls://u:s3cret%C3%A9@127.0.0.1"}, "CLAUZ3_MAIL_URL must be ASCII"),
        ({"CHAT_URLS": "json://127.0.0.1 nonsense://s3cret"}, "URL 2 of CLAUZ3_CHAT_URLS"),
    ],
)
def test_a_mistake_is_named_at_start_up_and_not_quoted(variables, named):
    environment = os.environ | {f"CLAUZ3_{name}": value for name, value in variables.items()}
    command = [*CLAUZ3, "setup"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert result.returncode != 0 and named in result.stderr
    assert "s3cret" not in result.stderr and "Traceback" not in result.stderr


def test_a_comma_inside_a_url_stays_there():
    assert outbound.urls(" a://x?to=1,2,b://y, c://z\nb://y") == ["a://x?to=1,2", "b://y", "c://z"]


def test_the_service_does_not_load_apprise():
    code = (
        "import sys, clauz3site.boot as boot; boot.start_django(); import approvals.workers.tasks;"
        "sys.exit('apprise' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
