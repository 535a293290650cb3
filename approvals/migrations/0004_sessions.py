"""A session names the class that signed its person in. That class has moved."""

from typing import Any

from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations


def keep_people_signed_in(apps: Any, editor: Any) -> None:
    store = SessionStore()
    for session in apps.get_model("sessions", "Session").objects.using(editor.connection.alias):
        data = store.decode(session.session_data)
        if data.get(BACKEND_SESSION_KEY) == "approvals.people.backend.RoleBackend":
            data[BACKEND_SESSION_KEY] = "approvals.web.accounts.backend.RoleBackend"
            session.session_data = store.encode(data)
            session.save()


class Migration(migrations.Migration):
    dependencies = [("approvals", "0003_proving_again"), ("sessions", "0001_initial")]
    operations = [migrations.RunPython(keep_people_signed_in, migrations.RunPython.noop)]
