from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from approvals.pages import inbox, requests

urlpatterns = [
    path("", inbox.inbox, name="inbox"),
    path("requests/<slug:id>/", requests.show, name="request"),
    path("accounts/login/", LoginView.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
]
