from django.urls import path

from approvals.web.api import (
    audit,
    checks,
    previews,
    requests,
    routes,
    rules,
    run_calls,
    schema,
    tools,
)

app_name = "api"
urlpatterns = [
    path("requests", requests.RequestList.as_view(), name="requests"),
    path("requests/<slug:id>", requests.RequestDetail.as_view(), name="request"),
    path("requests/<slug:id>/wait", requests.Wait.as_view(), name="wait"),
    path("requests/<slug:id>/calls", run_calls.RunCalls.as_view(), name="run-calls"),
    path("requests/<slug:id>/calls/<int:number>", run_calls.WholeCall.as_view(), name="run-call"),
    path("requests/<slug:id>/decision", requests.Decide.as_view(), name="decision"),
    path("requests/<slug:id>/preview", previews.Previews.as_view(), name="preview"),
    path("requests/<slug:id>/finding", requests.Findings.as_view(), name="finding"),
    path("requests/<slug:id>/messages", requests.Messages.as_view(), name="messages"),
    path("requests/<slug:id>/cancel", requests.Cancel.as_view(), name="cancel"),
    path("calls", requests.Calls.as_view(), name="calls"),
    path("tools", tools.Tools.as_view(), name="tools"),
    path("tools/search", tools.Search.as_view(), name="tool-search"),
    path("rules", rules.Rules.as_view(), name="rules"),
    path("checks", checks.Checks.as_view(), name="checks"),
    path("checks/<int:pk>", checks.CheckDetail.as_view(), name="check"),
    path("routes", routes.Routes.as_view(), name="routes"),
    path("gateway/records", routes.Records.as_view(), name="records"),
    path("schema", schema.Schema.as_view(), name="schema"),
    path("docs", schema.docs, name="docs"),
    path("keys", audit.Keys.as_view(), name="keys"),
    path("audit", audit.Export.as_view(), name="audit"),
]
