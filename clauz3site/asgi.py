"""The web process: Django on a fixed set of threads, behind an event loop that does the waiting.

Django's own ASGI handler takes a thread and a database connection for every open request, which
a few hundred waiting agents exhaust. Here slow uploads and waits cost neither.
"""

from typing import cast

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from clauz3site.boot import start_django

start_django()

from approvals.web.serving.bodies import read_bodies_first  # noqa: E402
from approvals.web.serving.protocol import App  # noqa: E402
from approvals.web.serving.waiting import WaitingRoom  # noqa: E402

THREADS = 12

_django = cast(App, WSGIMiddleware(get_wsgi_application(), workers=THREADS))  # type: ignore[arg-type]
waiting_room = WaitingRoom(_django)
application = read_bodies_first(waiting_room)
