from typing import Any, cast

from django.contrib.auth.models import User
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.governance.rules import editing, resolving
from approvals.models import Rule
from approvals.web.api import access
from approvals.web.api.schema import describe, shaped


class StoredRule(editing.RuleDefinition):
    version = serializers.IntegerField()
    status = serializers.CharField()
    problems = shaped(list[dict[str, str]])
    url = serializers.URLField()


class RuleList(serializers.Serializer[Any]):
    results = StoredRule(many=True)


class Rules(APIView):
    permission_classes = (access.Admins,)

    @describe("list_rules", "Every rule", RuleList)
    def get(self, request: Request) -> Response:
        rules = resolving.read(Rule.objects.all())
        return Response({"results": [_shown(each, request) for each in rules]})

    @describe("create_rule", "Make a rule", StoredRule, 201, request=editing.RuleDefinition)
    def post(self, request: Request) -> Response:
        definition = cast(dict[str, Any], request.data)  # the parser takes only objects
        rule = editing.save(definition, cast(User, request.user))
        shown = _shown(resolving.read([rule])[0], request)
        return Response(shown, 201, headers={"Location": shown["url"]})


def _shown(read: resolving.ResolvedRule, request: Request) -> dict[str, Any]:
    rule = read.rule
    return rule.definition | {
        "version": rule.version,
        "status": rule.status,
        "problems": [{"field": at, "detail": why} for at, why in read.problems.items()],
        "url": request.build_absolute_uri(rule.get_absolute_url()),
    }
