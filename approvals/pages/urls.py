from django.urls import include, path

from approvals.pages import catalogue, inbox, requests

urlpatterns = [
    path("", inbox.inbox, name="inbox"),
    path("requests/<slug:id>/", requests.show, name="request"),
    path("requests/<slug:id>/stop/", requests.stop, name="stop"),
    path("requests/<slug:id>/finding/", requests.record_finding, name="finding"),
    path("", include("approvals.audit.pages")),
    path("", include("approvals.gateway.pages")),
    path("", include("approvals.gateway.views")),
    path("", include("approvals.operations.views")),
    path("tools/", catalogue.show, name="tools"),
    path("", include("approvals.rules.pages")),
    path("", include("approvals.rules.transfer_pages")),
    path("", include("approvals.lists.pages")),
    path("", include("approvals.budgets.pages")),
    path("", include("approvals.policies.pages")),
    path("", include("approvals.agents.pages")),
    path("", include("approvals.demo.pages")),
    path("", include("approvals.people.urls")),
]
