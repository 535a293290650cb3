from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("approvals", "0010_oauth_grants"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="tally",
            name="one_tally",
        ),
    ]
