from django.db import migrations, models

import approvals.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("approvals", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="rule",
            name="partway_ok",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="result",
            field=approvals.models.fields.ExactJSONField(null=True),
        ),
    ]
