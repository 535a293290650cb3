import re
from functools import reduce
from itertools import accumulate
from operator import add
from typing import Any, cast

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.permissions import BasePermission
from rest_framework.request import Request as HttpRequest
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.base.errors import Refusal
from approvals.base.sql import rows
from approvals.governance.policies.visibility import visible_requests
from approvals.lifecycle import recovery, review, submission
from approvals.lifecycle.moves import expire_if_overdue, expire_overdue
from approvals.models import Agent, Request
from approvals.models.requests import WITH_A_WORKER
from approvals.services import single_calls
from approvals.web.api import access, payloads, tools
from approvals.web.api.schema import describe
from approvals.web.api.serializers import LISTED, RequestSerializer, all_as_json, as_json
from approvals.web.excerpts import Bytes
from clauz3._programs import MAX_BYTES

# web.serving.waiting sends this header if it can hold the client. We reply with the seconds.
HOLD_HEADER = "Clauz3-Hold"
_BULKY = ("program", "inputs", "proof", "run__output", "run__result")


class Pages(CursorPagination):
    ordering = "-created_at"
    page_size = 50
    page_bytes = 8 * 2**20

    def page_of(self, found: QuerySet[Request], request: HttpRequest) -> list[Request]:
        """It ends early if its requests are large, which we ask the database first."""
        sizes = (Coalesce(Bytes(name), 0) for name in _BULKY)
        sized = found.annotate(size=reduce(add, sizes)).values("created_at", "size")
        page: list[Any] = self.paginate_queryset(sized, request) or []
        if self.cursor and self.cursor.reverse:
            page.reverse()
        totals = accumulate(each["size"] for each in page)
        if (fitting := sum(total <= self.page_bytes for total in totals)) < len(page):
            self.page_size = max(fitting, 1)
        return self.paginate_queryset(found, request) or []


class RequestPage(serializers.Serializer[Any]):
    results = RequestSerializer(many=True)
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)


_CURSOR = OpenApiParameter("cursor", description="As in `next` or `previous`.")
_KEY = OpenApiParameter("Idempotency-Key", location="header", description="Makes a repeat safe.")


class RequestList(APIView):
    def get_permissions(self) -> list[BasePermission]:
        return [access.Agents() if self.request.method == "POST" else access.Members()]

    @describe(
        "list_requests",
        "Requests, newest first",
        RequestPage,
        parameters=[payloads.ListQuery, _CURSOR],
    )
    def get(self, request: HttpRequest) -> Response:
        expire_overdue(visible_requests(access.caller(request)))
        found = _in_full(request).filter(**payloads.ListQuery.read(request.query_params))
        found = found.prefetch_related("messages__reviewer", "decisions__reviewer")
        pages = Pages()
        try:
            page = pages.page_of(found, request)
        except ValidationError:  # DRF passes a forged cursor to the ORM unchecked
            raise NotFound(pages.invalid_cursor_message) from None
        return pages.get_paginated_response(all_as_json(page, access.caller(request), LISTED))

    @describe(
        "submit",
        "Submit a program",
        RequestSerializer,
        202,
        request=payloads.Submission,
        parameters=[_KEY],
    )
    def post(self, request: HttpRequest) -> Response:
        return _submit(request, payloads.Submission.read(request.data))


class Calls(APIView):
    permission_classes = (access.Agents,)

    @describe(
        "call",
        "Submit one call of a tool, with no program",
        RequestSerializer,
        202,
        request=payloads.SingleCall,
        parameters=[_KEY],
    )
    def post(self, request: HttpRequest) -> Response:
        asked = payloads.SingleCall.read(request.data)
        tool = tools.called(asked.pop("tool"), request.auth)
        program = single_calls.program(tool, asked.pop("arguments"))
        payloads.check_size("arguments", len(program.encode()), MAX_BYTES)
        return _submit(request, {**asked, "program": program, "inputs": {}})


class RequestDetail(APIView):
    permission_classes = (access.Members,)

    @describe("get_request", "A request", RequestSerializer)
    def get(self, request: HttpRequest, id: str) -> Response:
        return _show(request, id)


class Wait(APIView):
    permission_classes = (access.Members,)

    @describe(
        "wait", "A request, once it has changed", RequestSerializer, parameters=[payloads.WaitQuery]
    )
    def get(self, request: HttpRequest, id: str) -> Response:
        query = payloads.WaitQuery.read(request.query_params)
        found = _current(request, id)
        if HOLD_HEADER in request.headers:
            busy = query["until"] == "attention" and found.state in WITH_A_WORKER
            if busy or found.version <= query["after"]:
                return Response(status=204, headers={HOLD_HEADER: str(query["timeout"])})
        return Response(as_json(found, access.caller(request)))


class Decide(APIView):
    permission_classes = (access.Deciders,)

    @describe("decide", "Decide, as a person", RequestSerializer, request=payloads.Decision)
    def post(self, request: HttpRequest, id: str) -> Response:
        _visible_or_404(request, id)
        made = payloads.Decision.read(request.data)
        review.decide(
            id,
            cast(User, request.user),
            made["decision"],
            digest=made["digest"],
            comment=made["comment"] or "",
            override_budget=made["override_budget"],
            prover=made["prover"],
            preview=made["preview"],
        )
        return _show(request, id)


class Findings(APIView):
    permission_classes = (access.Deciders,)

    @describe(
        "record_finding",
        "Record whether a call in doubt happened",
        RequestSerializer,
        request=payloads.Finding,
    )
    def post(self, request: HttpRequest, id: str) -> Response:
        _visible_or_404(request, id)
        found, by = payloads.Finding.read(request.data), cast(User, request.user)
        recovery.record_finding(id, found["number"], found["happened"], found["comment"], by)
        return _show(request, id)


class Messages(APIView):
    permission_classes = (access.Agents,)

    @describe("reply", "Answer a reviewer's question", RequestSerializer, request=payloads.Answer)
    def post(self, request: HttpRequest, id: str) -> Response:
        _visible_or_404(request, id)
        submission.answer(id, cast(Agent, request.auth), **payloads.Answer.read(request.data))
        return _show(request, id)


class Cancel(APIView):
    permission_classes = (access.Agents,)

    @describe("cancel", "Withdraw a request", RequestSerializer)
    def post(self, request: HttpRequest, id: str) -> Response:
        _visible_or_404(request, id)
        submission.cancel(id, cast(Agent, request.auth))
        return _show(request, id)


def _submit(request: HttpRequest, body: dict[str, Any]) -> Response:
    began, agent = timezone.now(), cast(Agent, request.auth)
    made = submission.submit(agent, idempotency_key=_idempotency_key(request), **body)
    answer = dict(as_json(made, agent))
    if body["once"]:
        answer["repeated"] = made.created_at < began
    return Response(answer, 202, headers={"Location": reverse("api:request", args=[made.id])})


def _in_full(request: HttpRequest) -> QuerySet[Request]:
    visible = visible_requests(access.caller(request)).select_related(None)
    return visible.select_related("agent", "receipt", "run").defer("search_text")


def _visible_or_404(request: HttpRequest, id: str) -> Request:
    """The request's version and state alone, or 404 if the caller may not see it."""
    visible = visible_requests(access.caller(request))
    return get_object_or_404(visible.select_related(None).only("version", "state"), pk=id)


def _show(request: HttpRequest, id: str) -> Response:
    return Response(as_json(_current(request, id), access.caller(request)))


def _current(request: HttpRequest, id: str) -> Request:
    if (found := _loaded(request, id)).overdue:
        expire_if_overdue(id)
        return _loaded(request, id)
    return found


def _loaded(request: HttpRequest, id: str) -> Request:
    if not isinstance(agent := request.auth, Agent):
        return get_object_or_404(_in_full(request), pk=id)
    for found in rows.load(Request, "receipt", "run", pk=id, agent=agent.pk):  # only its own
        found.agent = agent
        return found
    raise Http404


def _idempotency_key(request: HttpRequest) -> str:
    key = request.headers.get("Idempotency-Key", "")
    if not re.fullmatch(r"[ -~]{0,255}", key):
        raise Refusal("invalid", "An Idempotency-Key is at most 255 printable ASCII characters.")
    return key
