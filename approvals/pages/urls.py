from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from approvals.pages import inbox, requests

urlpatterns = [
    path("", inbox.inbox, name="inbox"),
    path("requests/<slug:id>/", requests.show, name="request"),
    path("", include("approvals.rules.pages")),
    path("", include("approvals.rules.transfer_pages")),
    path("", include("approvals.lists.pages")),
    path("", include("approvals.budgets.pages")),
    path("accounts/login/", LoginView.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
]
