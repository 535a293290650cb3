import asyncio

import httpx
from django.http import JsonResponse
from django.urls import path

from approvals.web.serving.threads import OnThreads


def forwarded(request):
    return JsonResponse({key: value for key, value in request.META.items() if "FORWARDED" in key})


forwarded.login_required = False
urlpatterns = [path("", forwarded)]


def test_a_header_with_an_underscore_cannot_pose_as_the_proxys(settings, db):
    settings.ROOT_URLCONF = __name__
    headers = {
        "X-Forwarded-For": "192.0.2.1",
        "X_Forwarded_For": "192.0.2.66",
        "X_Forwarded-Proto": "https",
    }

    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(OnThreads(1))) as client:
            return await client.get("http://localhost/", headers=headers)

    assert asyncio.run(ask()).json() == {"HTTP_X_FORWARDED_FOR": "192.0.2.1"}
