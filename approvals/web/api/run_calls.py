"""The calls of a run, for when the request itself has too little room for them."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from approvals.base.errors import Forbidden
from approvals.governance.policies.visibility import visible_requests
from approvals.models import Call, Run
from approvals.web import excerpts
from approvals.web.api import access, payloads
from approvals.web.api.schema import describe
from approvals.web.api.serializers import ALONE, CallSerializer, calls_of, is_withheld
from approvals.web.excerpts import Excerpt, Part
from clauz3._types import wire


class CallPage(serializers.Serializer[object]):
    results = CallSerializer(many=True)
    next = serializers.URLField(allow_null=True)


class RunCalls(APIView):
    permission_classes = (access.Members,)

    @describe("list_calls", "A run's calls, in order", CallPage, parameters=[payloads.CallsQuery])
    def get(self, request: Request, id: str) -> Response:
        after = payloads.CallsQuery.read(request.query_params)["after"]
        if (run := _run(request, id)) is None:
            return Response({"results": [], "next": None})
        shown, has_more = calls_of([run], ALONE, after)[run.pk]
        url = request.build_absolute_uri()
        following = replace_query_param(url, "after", shown[-1].call.number) if has_more else None
        return Response(CallPage({"results": shown, "next": following}).data)


class WholeCall(APIView):
    permission_classes = (access.Members,)

    @describe("get_call", "One call of a run, with nothing cut", CallSerializer)
    def get(self, request: Request, id: str, number: int) -> HttpResponse:
        run = _run(request, id)
        with excerpts.HOLDING_WHOLE:
            if not (call := Call.objects.filter(run=run, number=number).first()):
                raise NotFound(f"This request has no call number {number}.")
            return _whole(call)


def _whole(call: Call) -> HttpResponse:
    """The journal's JSON goes out as it is. Parsed, it could take 25 times the memory."""
    fields = CallSerializer(Excerpt(call, Part("", 0), Part("", 0))).data
    rest = {name: value for name, value in fields.items() if name not in excerpts.PARTS}
    parts = [wire.dumps(rest)[:-1], ',"arguments":', call.arguments]
    parts += [',"answer":', call.answer or "null", "}"]
    return HttpResponse(parts, content_type="application/json")


def _run(request: Request, id: str) -> Run | None:
    reader = access.caller(request)
    found = get_object_or_404(visible_requests(reader).select_related("run"), pk=id)
    if is_withheld(found, reader):
        message = "It promised that an answer never reaches the agent, so its calls are kept back."
        raise Forbidden("forbidden", message)
    return getattr(found, "run", None)
