"""The real settings, sending a task to a Redis that speaks TLS."""

import os
import subprocess
import sys

import pytest
import redis
from cryptography import x509

from tests.harness.certificates import LOOPBACK, Authority
from tests.harness.servers import serving

SEND = "from clauz3site.celery import app; app.send_task('test', queue='runs')"


@pytest.mark.parametrize(
    ("name", "trusted", "query", "error"),
    [
        (LOOPBACK, True, "", None),
        (LOOPBACK, False, "", "unable to get local issuer certificate"),
        (x509.DNSName("other.example"), True, "", "IP address mismatch"),
        (x509.DNSName("other.example"), False, "?ssl_ca_certs={}", "IP address mismatch"),
        (LOOPBACK, False, "?ssl_cert_reqs=none", None),
    ],
    ids=["trusted", "untrusted", "wrong name", "wrong name, own authority", "checks turned off"],
)
def test_the_certificate_is_checked(tmp_path, name, trusted, query, error):
    authority = Authority(tmp_path)
    with serving("Redis", authority.issue(name)) as server:
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "clauz3site.settings",
            "REDIS_URL": server.url + query.format(authority.file),
            **({"SSL_CERT_FILE": str(authority.file)} if trusted else {}),
        }
        sent = subprocess.run(
            [sys.executable, "-c", SEND], env=environment, capture_output=True, text=True
        )
        with redis.Redis.from_url(server.url, ssl_cert_reqs="none") as broker:
            assert broker.llen("runs") == (0 if error else 1), sent.stderr
    assert error in sent.stderr if error else sent.returncode == 0
