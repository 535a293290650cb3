from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("approvals.pages.urls")),
    path("api/v1/", include("approvals.api.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "approvals.pages.errors.bad_request"
handler403 = "approvals.pages.errors.forbidden"
handler404 = "approvals.pages.errors.not_found"
handler500 = "approvals.pages.errors.server_error"
