"""The web process: Django on a fixed set of threads, behind an event loop that does the waiting.

So a slow upload or a waiting agent costs neither a thread nor a database connection.
"""

from clauz3site.boot import start_django

start_django()

from approvals.web.serving.bodies import read_bodies_first  # noqa: E402
from approvals.web.serving.threads import OnThreads  # noqa: E402
from approvals.web.serving.waiting import WaitingRoom  # noqa: E402

THREADS = 12

waiting_room = WaitingRoom(OnThreads(THREADS))
application = read_bodies_first(waiting_room)
