"""A form that is sent twice, by a double click or a reload, acts once. Both get the one answer.

Django masks the CSRF token anew on each page, so equal fields mean the very same form. The answer
is kept in the cache, encrypted with a key made from those fields and the browser's cookies. Only
that browser has them, so a secret in the answer cannot be read from the database.
"""

import base64
import hashlib
import json
import time
from collections.abc import Callable
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import salted_hmac

from approvals.web.errors import FOR_PROGRAMS

Handler = Callable[[HttpRequest], HttpResponse]

# A redirect cannot be reloaded. Later than this, it is a person who went back to do it again.
DOUBLE_CLICK_SECONDS = 5
RELOAD_SECONDS = 3600
_LONGEST_ACTION_SECONDS = 60
_UNDER_WAY = b""


def shown_once(response: HttpResponse) -> HttpResponse:
    """Mark an answer to a POST as having what no other page can show, such as a new token."""
    add_never_cache_headers(response)
    vars(response)["repeat_for"] = RELOAD_SECONDS
    return response


def act_once(get_response: Handler) -> Handler:
    """The middleware. It must be outside all that set cookies."""

    def handle(request: HttpRequest) -> HttpResponse:
        if not _is_a_form(request):
            return get_response(request)
        secret = _fingerprint(request)
        key = f"form:{hashlib.sha256(secret).hexdigest()}"
        cipher = Fernet(base64.urlsafe_b64encode(secret))
        while not cache.add(key, _UNDER_WAY, _LONGEST_ACTION_SECONDS):
            if (kept := cache.get(key)) is None:  # the first left nothing, or the database is away
                break
            if kept != _UNDER_WAY:
                return _response(**json.loads(cipher.decrypt(kept)))
            time.sleep(0.05)
        response = get_response(request)
        is_redirect = response.status_code in (302, 303)
        seconds = vars(response).get("repeat_for", DOUBLE_CLICK_SECONDS * is_redirect)
        # Any other answer changed nothing, and is stored as expired so that a repeat is tried.
        kept = cipher.encrypt(json.dumps(_parts(response)).encode()) if seconds else _UNDER_WAY
        cache.set(key, kept, seconds)
        return response

    return handle


def _is_a_form(request: HttpRequest) -> bool:
    if request.method != "POST" or request.path.startswith(FOR_PROGRAMS):
        return False  # whose body must stay unread
    return "csrfmiddlewaretoken" in request.POST


def _fingerprint(request: HttpRequest) -> bytes:
    names = settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME
    cookies = [request.COOKIES.get(name) for name in names]
    files = [(each.name, each.size) for _, files in request.FILES.lists() for each in files]
    sent = json.dumps([request.get_full_path(), cookies, list(request.POST.lists()), files])
    return salted_hmac(__name__, sent, algorithm="sha256").digest()


def _parts(response: HttpResponse) -> dict[str, Any]:
    return {
        "content": response.text,
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [each.OutputString() for each in response.cookies.values()],
    }


def _response(cookies: list[str], **parts: Any) -> HttpResponse:
    response = HttpResponse(**parts)
    for each in cookies:
        response.cookies.load(each)
    return response
