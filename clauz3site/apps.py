from django.contrib.admin import apps


class AdminConfig(apps.SimpleAdminConfig):
    default_site = "approvals.web.adminsite.AdminSite"

    def ready(self) -> None:
        super().ready()
        # Ours alone: Django's pages for users are not audited, and allauth's show TOTP secrets.
        import approvals.web.admin  # noqa: F401
