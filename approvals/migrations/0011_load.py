import django.db.models.deletion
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
        migrations.AlterField(
            model_name="request",
            name="grant",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="uses",
                to="approvals.request",
            ),
        ),
        migrations.AlterField(
            model_name="request",
            name="parent",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="revisions",
                to="approvals.request",
            ),
        ),
        migrations.AlterField(
            model_name="request",
            name="resumes",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="resumptions",
                to="approvals.request",
            ),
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
        migrations.AddIndex(
            model_name="request",
            index=models.Index(
                condition=models.Q(("parent", None), _negated=True),
                fields=["parent"],
                name="by_parent",
            ),
        ),
        migrations.AddIndex(
            model_name="request",
            index=models.Index(
                condition=models.Q(("resumes", None), _negated=True),
                fields=["resumes"],
                name="by_resumes",
            ),
        ),
        migrations.AddIndex(
            model_name="request",
            index=models.Index(
                condition=models.Q(("grant", None), _negated=True),
                fields=["grant"],
                name="by_grant",
            ),
        ),
    ]
