import django.db.models.deletion
from django.db import migrations, models

import approvals.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("approvals", "0007_standing"),
    ]

    operations = [
        migrations.AddField(
            model_name="call",
            name="done_in",
            field=models.CharField(blank=True, max_length=28),
        ),
        migrations.AddField(
            model_name="call",
            name="known_failure",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="preview",
            name="skipped",
            field=approvals.models.fields.ExactJSONField(default=list),
        ),
        migrations.AddField(
            model_name="request",
            name="resumes",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="resumptions",
                to="approvals.request",
            ),
        ),
    ]
