"""A deployment as it is often hosted: Postgres behind PgBouncer, and Redis over TLS.

The database's default isolation is repeatable read, under which our locks would protect nothing.
"""

import psycopg

from tests.harness.deployment import Deployment
from tests.harness.servers import serving


class Production(Deployment):
    def __init__(self, *arguments, authority, **options):
        self.authority = authority
        super().__init__(*arguments, **options)

    @property
    def database_url(self):
        """For the tests, which go round the pooler."""
        return self._direct_url

    def sql(self, text):
        with psycopg.connect(self.database_url, autocommit=True) as database:
            database.execute("SET default_transaction_isolation = 'read committed'")
            done = database.execute(text)
            return done.fetchall() if done.description else None

    def readiness(self):
        return {part: up for part, up in super().readiness().items() if part != "notifications"}

    def start_notifier(self, **environment):
        """None runs until a test starts one."""
        return self._run("serve", "notifier", extra=environment)

    def _use_servers(self, postgres):
        super()._use_servers(postgres)
        self._direct_url = self.environment["DATABASE_URL"]
        name = self._direct_url.rpartition("/")[2]
        self.sql(f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'")
        pooler = self._servers.enter_context(serving("PgBouncer", postgres, "transaction"))
        self.redis.stop()
        self.redis = self._servers.enter_context(serving("Redis", self.authority.issue()))
        self.environment |= {
            "DATABASE_URL": pooler.in_front_of(self._direct_url),
            "REDIS_URL": f"{self.redis.url}?ssl_ca_certs={self.authority.file}",
        }
