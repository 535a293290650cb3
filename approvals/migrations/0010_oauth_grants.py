from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("approvals", "0009_signed_routes"),
    ]

    operations = [
        migrations.AddField(
            model_name="token",
            name="client",
            field=models.CharField(default="", editable=False, max_length=400),
        ),
        migrations.AddField(
            model_name="token",
            name="oauth_grant",
            field=models.CharField(editable=False, max_length=32, null=True, unique=True),
        ),
    ]
