"""`GET audit` and `GET keys`: all that is needed to check our records elsewhere."""

from django.http import StreamingHttpResponse
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.base.signing import public_keys
from approvals.services.audit.exporting import signed_export
from approvals.web.api import access
from approvals.web.api.schema import describe, shape
from records.keys import to_jwks


class Keys(APIView):
    """Needs no sign-in, so that anyone who is given a receipt can check it."""

    authentication_classes = ()
    permission_classes = (AllowAny,)

    @describe("get_keys", "The public keys, as a JWK set", shape(dict[str, list[dict[str, str]]]))
    def get(self, request: Request) -> Response:
        return Response(to_jwks(public_keys()))


class Export(APIView):
    permission_classes = (access.Auditors,)

    @describe("export_audit", "The audit log, as JSON Lines", bytes, (200, "application/jsonl"))
    def get(self, request: Request) -> StreamingHttpResponse:
        return StreamingHttpResponse(
            signed_export(),
            content_type="application/jsonl",
            headers={"Content-Disposition": 'attachment; filename="audit.jsonl"'},
        )
