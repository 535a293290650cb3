from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("approvals", "0008_resuming")]
    operations = [
        migrations.AddField(
            model_name="route", name="signed", field=models.BooleanField(default=False)
        )
    ]
