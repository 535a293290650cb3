from django.contrib import admin

from approvals.base import endpoints
from approvals.models import Delivery
from approvals.web.admin.readonly import ReadOnlyAdmin


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display = ("created_at", "request", "state", "channel", "to", "status", "error")
    list_filter = ("channel", ("error", admin.EmptyFieldListFilter))
    list_select_related = ("request", "person")
    search_fields = ("=request__id",)
    readonly_fields = ("to", "status")
    ordering = ("-id",)

    def to(self, delivery: Delivery) -> str:
        if delivery.person:
            return delivery.person.username
        endpoint = endpoints.find(delivery.endpoint)
        return endpoint.label if endpoint else "a URL that is no longer configured"
