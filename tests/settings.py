"""The real settings, cut off from whatever deployment the developer's shell points at."""

import atexit
import os
import shutil
import tempfile

from tests.harness import programs

for _name in list(os.environ):
    if _name.startswith("CLAUZ3_") or _name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[_name]
os.environ["CLAUZ3_DATA"] = _folder = tempfile.mkdtemp(prefix="clauz3-tests-")
os.environ |= {"CLAUZ3_OUTBOX": f"{_folder}/outbox", "CLAUZ3_LEDGER": f"{_folder}/ledger.sqlite3"}
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from clauz3site.settings import *  # noqa: E402, F403

SECRET_KEY = "used by the tests alone"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # for speed

if programs.postgres_folder() and os.environ.get("TEST_DATABASE") != "sqlite":
    # conftest.py fills in the port, once a test needs the server.
    DATABASES = {
        "default": {
            "ENGINE": "approvals.base.sql.postgresql",
            "NAME": "clauz3",
            "USER": "clauz3",
            "HOST": "127.0.0.1",
        }
    }
else:
    # In a file: threads lock each other out of an in-memory database in other ways.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/tests.sqlite3"}
