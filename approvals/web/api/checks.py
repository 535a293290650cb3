from typing import cast

from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.models import Agent, Check
from approvals.services import checks
from approvals.web import api_types
from approvals.web.api import access, payloads
from approvals.web.api.schema import describe, shape
from approvals.web.api.serializers import proof_as_json


class Checks(APIView):
    permission_classes = (access.Agents,)

    @describe(
        "start_check",
        "Prove a program without submitting it",
        shape(api_types.Check),
        202,
        request=payloads.Draft,
    )
    def post(self, request: Request) -> Response:
        made = checks.start(cast(Agent, request.auth), **payloads.Draft.read(request.data))
        return Response(_shown(made), 202)


class CheckDetail(APIView):
    permission_classes = (access.Agents,)

    @describe("get_check", "A check, for an hour", shape(api_types.Check))
    def get(self, request: Request, pk: int) -> Response:
        if not (found := Check.objects.filter(pk=pk, agent=cast(Agent, request.auth)).first()):
            raise NotFound("There is no such check, or it is not yours to see.")
        return Response(_shown(found))


def _shown(check: Check) -> api_types.Check:
    return {
        "id": check.pk,
        "settled": check.finished_at is not None,
        "error": check.error,
        "proof": proof_as_json(check.proof),
        "barred_tools": check.barred_tools,
        "suggestions": check.suggestions,
    }
