from django.contrib.admin import apps


class AdminConfig(apps.SimpleAdminConfig):
    default_site = "approvals.adminsite.AdminSite"

    def ready(self) -> None:
        super().ready()
        # Ours alone: Django's pages for users are not audited, and allauth's show TOTP secrets.
        import approvals.admin  # noqa: F401
