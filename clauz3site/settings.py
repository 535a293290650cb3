"""Settings. All that differs between deployments comes from the environment.

docs/configuration.md lists the variables.
"""

import logging
import math
import os
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

import clauz3site.celery  # noqa: F401 (whoever has these settings sends tasks through our app)
from clauz3site import demo, outbound
from clauz3site.data import SECRET_KEY_FILE, data_folder

django_stubs_ext.monkeypatch()  # lets ModelAdmin[Agent] and the like be written in source

env = environ.Env()
# Compose files and .env templates pass unset variables on as empty ones.
env.ENVIRON = {name: value for name, value in os.environ.items() if value}


def _positive(name: str, default: float) -> float:
    text = env.ENVIRON.get(name, default)
    with suppress(ValueError):
        if 0 < float(text) <= 1e9:
            return float(text)
    raise ImproperlyConfigured(f"{name} must be a number above 0, not {text!r}.")


def _checked(name: str, default: str, check: Callable[[str], object], expected: str) -> str:
    text: str = env.ENVIRON.get(name, default)
    with suppress(ValueError, KeyError, OSError):
        if check(text):
            return text
    raise ImproperlyConfigured(f"{name} must be {expected}, not {text!r}.")


def _switch(name: str, default: bool) -> bool:
    """Left to itself, django-environ would read a mistyped "true" as false."""
    known = (*env.BOOLEAN_TRUE_STRINGS, "false", "off", "no", "n", "none", "0")
    _checked(name, "0", lambda text: text.strip().lower() in known, "true or false")
    return bool(env.bool(name, default))


def _is_origin(url: str) -> bool:
    parts = urlsplit(url.rstrip("/"))
    is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    return is_web and not (parts.path or parts.query or parts.fragment)


def _is_issuer(url: str) -> bool:
    """TLS is what vouches for a provider's tokens, so only one on this machine may do without."""
    parts = urlsplit(url)
    local = parts.scheme == "http" and parts.hostname in ("127.0.0.1", "localhost")
    return not url or local or (parts.scheme == "https" and bool(parts.hostname))


def _is_zone(name: str) -> bool:
    return name == "UTC" or bool(ZoneInfo(name))  # UTC needs no zone database


def _is_log_level(name: str) -> bool:
    return name.upper() in logging.getLevelNamesMapping()


# The service

DATA_FOLDER = data_folder()
PUBLIC_URL = _checked(
    "CLAUZ3_URL",
    "http://127.0.0.1:8765",
    _is_origin,
    "like https://approvals.example.com, with no path",
).rstrip("/")
SIGNING_KEY_FILE = Path(env.str("CLAUZ3_SIGNING_KEY", str(DATA_FOLDER / "signing-key.pem")))
SHIPPED_LAYERS = _switch("CLAUZ3_SHIPPED_LAYERS", True)
DEMO = _switch("CLAUZ3_DEMO", False)
if DEMO:
    demo.turn_on_local_layers(DATA_FOLDER)

REVIEW_LIFETIME = timedelta(seconds=_positive("CLAUZ3_REVIEW_SECONDS", 3 * 24 * 3600))
RECEIPT_LIFETIME = timedelta(seconds=_positive("CLAUZ3_RECEIPT_SECONDS", 3600))
LEASE = timedelta(seconds=_positive("CLAUZ3_LEASE_SECONDS", 120))
_positive("CLAUZ3_PROOF_SECONDS", 1)  # only checked here: the prover reads it for itself
CALL_SECONDS = _positive("CLAUZ3_CALL_SECONDS", 300)
RUN_BYTES = math.ceil(_positive("CLAUZ3_RUN_MEGABYTES", 128) * 2**20)
SWEEP_INTERVAL = timedelta(seconds=_positive("CLAUZ3_SWEEP_SECONDS", 5))
SUBMISSIONS_PER_MINUTE = math.ceil(_positive("CLAUZ3_SUBMISSIONS_PER_MINUTE", 1200))
PREVIEWS_PER_MINUTE = math.ceil(_positive("CLAUZ3_PREVIEWS_PER_MINUTE", 20))
OPEN_REQUESTS = math.ceil(_positive("CLAUZ3_OPEN_REQUESTS", 1000))
RETENTION = None
if "CLAUZ3_RETENTION_DAYS" in env:
    RETENTION = timedelta(days=min(_positive("CLAUZ3_RETENTION_DAYS", 1), 100 * 365))
CHECKPOINT_FILE = Path(env.str("CLAUZ3_CHECKPOINTS", str(DATA_FOLDER / "checkpoints.txt")))
METRICS_TOKEN = env.ENVIRON.get("CLAUZ3_METRICS_TOKEN", "")
NEEDS_KERNEL_SANDBOX = not _switch("CLAUZ3_ALLOW_WEAK_SANDBOX", DEMO)

# Notifications, and the service's own mail. The email tool has its own server and credentials.
# Django's debug pages hide a setting only if its name has a word such as SECRET or KEY.

SENDS_MAIL = "CLAUZ3_MAIL_URL" in env
vars().update(outbound.mail_server(env.ENVIRON.get("CLAUZ3_MAIL_URL", "")))
EMAIL_TIMEOUT = 10
if SENDS_MAIL:
    DEFAULT_FROM_EMAIL = SERVER_EMAIL = outbound.sender(env.ENVIRON.get("CLAUZ3_MAIL_FROM", ""))
SECRET_CHAT_URLS = outbound.urls(env.ENVIRON.get("CLAUZ3_CHAT_URLS", ""))
SECRET_WEBHOOK_URLS = outbound.webhook_urls(env.ENVIRON.get("CLAUZ3_WEBHOOK_URLS", ""))
WEBHOOK_KEYS = outbound.webhook_keys(
    env.ENVIRON.get("CLAUZ3_WEBHOOK_SECRET", ""), SECRET_WEBHOOK_URLS
)

# Security

_secret_file = DATA_FOLDER / SECRET_KEY_FILE
SECRET_KEY = env.ENVIRON.get("CLAUZ3_SECRET_KEY") or (
    _secret_file.read_text().strip() if _secret_file.exists() else ""
)
DEBUG = _switch("CLAUZ3_DEBUG", False)

_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = [_public.hostname, "127.0.0.1", "localhost", *env.list("CLAUZ3_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
CSRF_FAILURE_VIEW = "approvals.web.errors.csrf_failure"
if _public.scheme == "https":  # which a proxy in front provides
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^(healthz?|readyz|metrics)$"]  # asked from behind the proxy
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Room for the largest program, even if a client writes each of its characters as \uXXXX.
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024

AUTHENTICATION_BACKENDS = ["approvals.web.accounts.backend.RoleBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "inbox"

# Signing in, by django-allauth

LINK_LIFETIME = timedelta(seconds=_positive("CLAUZ3_LINK_SECONDS", 3 * 24 * 3600))
LOCKOUT_MINUTES = 15
ALLAUTH_TRUSTED_PROXY_COUNT = int(_checked("CLAUZ3_PROXIES", "0", str.isdecimal, "a whole number"))
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sign_in_attempts",
        "OPTIONS": {"MAX_ENTRIES": 100_000},  # at Django's 300, a few guesses evict a lock-out
    }
}
ACCOUNT_ADAPTER = "approvals.web.accounts.signin.Adapter"
ACCOUNT_RATE_LIMITS = {"login": None, "login_failed": f"20/m/ip,5/{LOCKOUT_MINUTES}m/key"}
ACCOUNT_DEFAULT_HTTP_PROTOCOL = _public.scheme
ACCOUNT_EMAIL_VERIFICATION = "none"  # only an admin can set an address
ACCOUNT_REAUTHENTICATION_METHODS = ["password"]
ACCOUNT_SESSION_REMEMBER = True
MFA_TOTP_ISSUER = "clauz3"
MFA_TOTP_TOLERANCE = 1  # a code from 30 seconds before or after
MFA_RECOVERY_CODES_SHOW_ONCE = True

SOCIALACCOUNT_ADAPTER = "approvals.web.accounts.sso.Adapter"
OIDC_NAME = env.str("CLAUZ3_OIDC_NAME", "single sign-on")
OIDC_ISSUER = _checked("CLAUZ3_OIDC_ISSUER", "", _is_issuer, "an https:// address").rstrip("/")
if OIDC_ISSUER:
    _client = {
        "provider_id": OIDC_ISSUER,  # so that another provider inherits no identities
        "name": OIDC_NAME,
        "client_id": _checked("CLAUZ3_OIDC_CLIENT_ID", "", bool, "set along with the issuer"),
        "secret": _checked("CLAUZ3_OIDC_CLIENT_SECRET", "", bool, "set along with the issuer"),
        "settings": {"server_url": OIDC_ISSUER, "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_client]}}

# OAuth for MCP clients, by django-allauth's provider

MCP_URL = f"{PUBLIC_URL}/mcp"
OAUTH = _switch("CLAUZ3_OAUTH", False)
IDP_OIDC_ADAPTER = "approvals.web.accounts.oauth.Adapter"
IDP_OIDC_SCOPE_CHOICES = IDP_OIDC_DEFAULT_SCOPES = ["agent"]
IDP_OIDC_REFRESH_TOKEN_EXPIRES_IN = 30 * 24 * 3600
IDP_OIDC_DCR_ENABLED, IDP_OIDC_DCR_REQUIRES_INITIAL_ACCESS_TOKEN = True, False
IDP_OIDC_CIMD_ALLOWED_HOSTS = env.list("CLAUZ3_OAUTH_CLIENT_HOSTS", default=[])
IDP_OIDC_CIMD_ENABLED = bool(IDP_OIDC_CIMD_ALLOWED_HOSTS)
IDP_OIDC_RATE_LIMITS = {"client_registration": "10/m/ip"}

# Database

# Checked first, because django-environ's own warning would print the password.
if not env.ENVIRON.get("DATABASE_URL", "sqlite:").startswith(
    ("postgres:", "postgresql:", "sqlite:")
):
    raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
with outbound.reading("DATABASE_URL", "postgres://user:password@host:5432/name"):
    env.db_url("DATABASE_URL", "sqlite://")
DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url("DATABASE_URL")
    if "DATABASE_URL" in env
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "clauz3.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
match DATABASES["default"].get("ENGINE"):
    case "django.db.backends.sqlite3":
        DATABASES["default"]["ENGINE"] = "approvals.base.sql.sqlite"
        # SQLite has no row locks. IMMEDIATE makes each transaction the only writer instead.
        DATABASES["default"]["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    case "django.db.backends.postgresql":
        DATABASES["default"]["ENGINE"] = "approvals.base.sql.postgresql"
        DATABASES["default"]["OPTIONS"] = {
            "connect_timeout": 10,
            **DATABASES["default"].get("OPTIONS", {}),
        }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Celery. The database is the truth and a message only wakes a worker, so nothing here retries
# or waits: what is dropped, the sweeper sends again.

REDIS_URL = env.str("REDIS_URL", "")
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL:
    if not REDIS_URL.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://.")
    CELERY_BROKER_URL = REDIS_URL
    if REDIS_URL.startswith("rediss://"):  # Left to itself, Kombu checks no certificate.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "max_retries": 0,
        # An acknowledgement that Redis missed would take up a worker's room for ever.
        "ack_emulation": False,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
    }
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
else:
    CELERY_BROKER_URL = "folder://localhost"
    CELERY_BROKER_TRANSPORT = "clauz3site.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": DATA_FOLDER / "queues"}
    # With a limit, a worker on a polled transport sleeps for seconds whenever it reaches it.
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

# Django

INSTALLED_APPS = [
    "approvals",
    "clauz3site.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth.account",
    "allauth.idp.oidc",
    "allauth.mfa",
    "allauth.socialaccount",
    *(["allauth.socialaccount.providers.openid_connect"] if OIDC_ISSUER else []),
    "django_htmx",  # for its copy of htmx
    "drf_spectacular_sidecar",  # for its copy of Swagger UI
]
MIDDLEWARE = [
    "clauz3site.middleware.any_host_for_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "clauz3site.middleware.content_security_policy",
    "approvals.web.repeats.act_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "approvals.web.refusals.Refusals",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "approvals.web.signed_out.SignInRequired",
    "clauz3site.middleware.refuse_nul_in_address",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "approvals.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "approvals.web.pages.fields.Renderer"
TIME_ZONE = _checked("CLAUZ3_TIME_ZONE", "UTC", _is_zone, "a zone such as Europe/Paris")
USE_I18N = False

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # serve from the installed packages, with no collectstatic step

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "approvals.web.api.access.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["approvals.web.api.access.Nobody"],
    "DEFAULT_PARSER_CLASSES": ["approvals.web.api.formats.StrictJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["approvals.web.api.formats.ExactJSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "approvals.web.api.formats.AlwaysJSON",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "approvals.web.api.problems.handle",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "clauz3",
    "DESCRIPTION": "Agents send their token. People use their session, and X-CSRFToken on a POST.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
}

_log_level = _checked("CLAUZ3_LOG_LEVEL", "WARNING", _is_log_level, "a level such as INFO")
_log_format = _checked("CLAUZ3_LOG_FORMAT", "json", ("json", "text").__contains__, "json or text")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "ours": {"()": "approvals.base.logs.Formatter", "as_json": _log_format == "json"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "ours"}},
    "root": {"handlers": ["stderr"], "level": _log_level.upper()},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        "celery": {"level": "WARNING"},  # below it, two lines for each ping
        # Below this level they log the address of each webhook, which may be a secret.
        "httpx": {"level": "WARNING"},
        "httpcore": {"level": "WARNING"},
    },
}
