from django.contrib import admin
from django.urls import include, path

_ROUTES = (
    *("accounts.urls", "gateway", "mcp", "operations"),
    *("pages.inbox.views", "pages.request.views", "pages.live"),
    *("pages.audit", "pages.catalogue", "pages.examples", "pages.routes", "pages.agents.views"),
    *("pages.budgets.views", "pages.lists.views", "pages.people.views", "pages.policies.views"),
    *("pages.rules.views", "pages.rules.transfer_views", "pages.standing"),
)
urlpatterns = [
    path("api/v1/", include("approvals.web.api.urls")),  # first, since most requests are for it
    *(path("", include(f"approvals.web.{module}")) for module in _ROUTES),
    path("admin/", admin.site.urls),
]

handler400 = "approvals.web.errors.bad_request"
handler403 = "approvals.web.errors.forbidden"
handler404 = "approvals.web.errors.not_found"
handler500 = "approvals.web.errors.server_error"
