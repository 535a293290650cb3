from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("approvals", "0010_oauth_grants"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="tally",
            name="one_tally",
        ),
        migrations.AddIndex(
            model_name="request",
            index=models.Index(
                condition=models.Q(
                    ("state__in", ("proving", "pending", "needs_info", "approved", "running"))
                ),
                fields=["agent"],
                name="request_open",
            ),
        ),
    ]
