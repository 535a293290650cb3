import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import approvals.models.fields
import approvals.models.requests
import approvals.models.runs


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                ("seq", models.BigIntegerField(primary_key=True, serialize=False)),
                ("v", models.PositiveSmallIntegerField(verbose_name="format version")),
                ("at", models.CharField(max_length=32)),
                ("kind", models.CharField(max_length=64)),
                ("actor", models.CharField(max_length=200)),
                ("subject", models.CharField(db_index=True, max_length=200)),
                ("content", models.TextField(null=True)),
                ("content_hash", models.CharField(max_length=71)),
                ("prev", models.CharField(max_length=71)),
                ("hash", models.CharField(max_length=71)),
            ],
            options={
                "ordering": ("seq",),
            },
        ),
        migrations.CreateModel(
            name="Budget",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("version", models.PositiveIntegerField(default=0, editable=False)),
                ("enabled", models.BooleanField(default=True)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "updated_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("tools", approvals.models.fields.ExactJSONField(default=list)),
                ("sum", models.CharField(blank=True, max_length=100)),
                ("cap", models.PositiveBigIntegerField()),
                ("window_seconds", models.PositiveIntegerField()),
                ("agents", approvals.models.fields.ExactJSONField(default=list)),
                ("shared", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ("name",),
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("part", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="NamedList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("version", models.PositiveIntegerField(default=0, editable=False)),
                ("enabled", models.BooleanField(default=True)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "updated_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("entries", approvals.models.fields.ExactJSONField(default=list)),
                ("size", models.PositiveIntegerField(default=0, editable=False)),
                ("digest", models.CharField(editable=False, max_length=71)),
            ],
            options={
                "verbose_name": "list",
                "ordering": ("name",),
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("version", models.PositiveIntegerField(default=0, editable=False)),
                ("enabled", models.BooleanField(default=True)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "updated_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("agents", approvals.models.fields.ExactJSONField(default=list)),
                ("tools", approvals.models.fields.ExactJSONField(default=list)),
                ("group", models.CharField(blank=True, max_length=150)),
                ("approvals", models.PositiveSmallIntegerField(default=1)),
                ("owner_barred", models.BooleanField(default=False)),
                ("rules_may_approve", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "policies",
                "ordering": ("name",),
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Route",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("version", models.PositiveIntegerField(default=0, editable=False)),
                ("enabled", models.BooleanField(default=True)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "updated_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("upstream", models.CharField(max_length=500)),
                ("scope", models.CharField(max_length=100)),
                (
                    "reversibility",
                    models.CharField(
                        choices=[
                            ("reversible", "Reversible"),
                            ("compensatable", "Compensatable"),
                            ("irreversible", "Irreversible"),
                        ],
                        default="irreversible",
                        max_length=16,
                    ),
                ),
                ("audit", models.BooleanField(default=False)),
                ("headers", approvals.models.fields.ExactJSONField(default=list)),
            ],
            options={
                "ordering": ("name",),
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("version", models.PositiveIntegerField(default=0, editable=False)),
                ("enabled", models.BooleanField(default=True)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "updated_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[("approve", "Approve"), ("deny", "Deny")], max_length=8
                    ),
                ),
                ("agents", approvals.models.fields.ExactJSONField(default=list)),
                ("tools", approvals.models.fields.ExactJSONField(default=list)),
                ("clauses", approvals.models.fields.ExactJSONField(default=list)),
                ("irreversible_ok", models.BooleanField(default=False)),
                ("reason", models.TextField(blank=True)),
                ("draft", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ("name",),
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Agent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.SlugField(
                        help_text="Letters, digits, hyphens and underscores.",
                        max_length=64,
                        unique=True,
                    ),
                ),
                ("tools", approvals.models.fields.ExactJSONField(editable=False, null=True)),
                ("scopes", approvals.models.fields.ExactJSONField(default=list, editable=False)),
                ("suspended_at", models.DateTimeField(editable=False, null=True)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        help_text="The person who answers for this agent.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agents",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("name",),
            },
        ),
        migrations.CreateModel(
            name="PasswordLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="link",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pause",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Request",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=approvals.models.requests.new_request_id,
                        editable=False,
                        max_length=28,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("program", models.TextField()),
                ("inputs", approvals.models.fields.ExactJSONField(default=dict)),
                ("intent", models.TextField(blank=True)),
                ("digest", models.CharField(max_length=71)),
                ("idempotency_key", models.CharField(blank=True, max_length=255)),
                ("route", models.CharField(blank=True, max_length=100)),
                ("needs_approval", models.BooleanField(default=True)),
                ("held", models.BooleanField(default=False)),
                ("traceparent", models.CharField(blank=True, max_length=55)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proving", "Proving"),
                            ("unproved", "Not proved"),
                            ("pending", "Pending"),
                            ("needs_info", "Needs info"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("interrupted", "Interrupted"),
                            ("cancelled", "Cancelled"),
                            ("expired", "Expired"),
                            ("superseded", "Superseded"),
                        ],
                        default="proving",
                        max_length=16,
                    ),
                ),
                ("reason", approvals.models.fields.ExactJSONField(default=str)),
                ("version", models.PositiveIntegerField(default=1)),
                ("proof", approvals.models.fields.ExactJSONField(null=True)),
                ("proved", models.BooleanField(default=False)),
                ("ruling", approvals.models.fields.ExactJSONField(null=True)),
                ("tool_names", models.TextField(blank=True)),
                ("search_text", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(null=True)),
                ("erased_at", models.DateTimeField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("claimed_until", models.DateTimeField(null=True)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="requests",
                        to="approvals.agent",
                    ),
                ),
                (
                    "baseline",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.request",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="approvals.request",
                    ),
                ),
            ],
            options={
                "ordering": ("-created_at",),
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=approvals.models.runs.new_receipt_id,
                        editable=False,
                        max_length=28,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("approved_by", approvals.models.fields.ExactJSONField()),
                ("issued_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                ("jws", models.TextField()),
                (
                    "request",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="receipt",
                        to="approvals.request",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "reviewer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="messages",
                        to="approvals.request",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("finished_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "was",
                    models.CharField(
                        choices=[
                            ("proving", "Proving"),
                            ("unproved", "Not proved"),
                            ("pending", "Pending"),
                            ("needs_info", "Needs info"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("interrupted", "Interrupted"),
                            ("cancelled", "Cancelled"),
                            ("expired", "Expired"),
                            ("superseded", "Superseded"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proving", "Proving"),
                            ("unproved", "Not proved"),
                            ("pending", "Pending"),
                            ("needs_info", "Needs info"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("interrupted", "Interrupted"),
                            ("cancelled", "Cancelled"),
                            ("expired", "Expired"),
                            ("superseded", "Superseded"),
                        ],
                        max_length=16,
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                (
                    "channel",
                    models.CharField(
                        choices=[("mail", "Mail"), ("chat", "Chat"), ("webhook", "Webhook")],
                        max_length=8,
                    ),
                ),
                ("endpoint", models.CharField(max_length=32)),
                ("skipped", models.CharField(blank=True, max_length=100)),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="approvals.request",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "choice",
                    models.CharField(
                        choices=[
                            ("approve", "Approve"),
                            ("reject", "Reject"),
                            ("request_info", "Request info"),
                            ("withdraw", "Withdraw the approval"),
                        ],
                        max_length=16,
                    ),
                ),
                ("digest", models.CharField(max_length=71)),
                ("comment", models.TextField(blank=True)),
                ("overrides", approvals.models.fields.ExactJSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "reviewer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="approvals.request",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Charge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tool", models.CharField(max_length=255)),
                ("sum", models.CharField(blank=True, max_length=100)),
                ("amount", models.PositiveBigIntegerField()),
                ("settled_at", models.DateTimeField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.agent",
                    ),
                ),
                (
                    "request",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="charges",
                        to="approvals.request",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=16)),
                ("name", models.CharField(max_length=100)),
                ("version", models.PositiveIntegerField()),
                ("definition", approvals.models.fields.ExactJSONField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("worker", models.CharField(max_length=300)),
                ("lease_until", models.DateTimeField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("code", models.CharField(blank=True, max_length=40)),
                ("line", models.IntegerField(null=True)),
                ("isolation", models.CharField(blank=True, max_length=16)),
                ("output", approvals.models.fields.ExactJSONField(default=str)),
                ("not_reached", approvals.models.fields.ExactJSONField(default=list)),
                ("outcome", models.TextField(blank=True)),
                (
                    "receipt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="run",
                        to="approvals.receipt",
                    ),
                ),
                (
                    "request",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="run",
                        to="approvals.request",
                    ),
                ),
                (
                    "stopped_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("tool", models.CharField(max_length=255)),
                ("line", models.IntegerField()),
                ("arguments", models.TextField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("answer", models.TextField(blank=True)),
                ("error", approvals.models.fields.ExactJSONField(null=True)),
                ("late", models.BooleanField(default=False)),
                ("happened", models.BooleanField(null=True)),
                ("finding", models.TextField(blank=True)),
                (
                    "found_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calls",
                        to="approvals.run",
                    ),
                ),
            ],
            options={
                "ordering": ("run", "number"),
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("metric", models.CharField(max_length=32)),
                ("label", models.CharField(max_length=32)),
                ("count", models.BigIntegerField()),
                ("total", models.FloatField()),
            ],
            options={
                "verbose_name_plural": "tallies",
                "constraints": [
                    models.UniqueConstraint(fields=("metric", "label"), name="one_tally")
                ],
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("prefix", models.CharField(editable=False, max_length=12)),
                ("sha256", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "expires_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Leave empty for a token that works until it is revoked.",
                        null=True,
                    ),
                ),
                ("revoked_at", models.DateTimeField(editable=False, null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tokens",
                        to="approvals.agent",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("finished_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("definition", approvals.models.fields.ExactJSONField()),
                ("replacing", models.PositiveIntegerField(null=True)),
                ("program", models.TextField(blank=True)),
                ("verdict", approvals.models.fields.ExactJSONField(null=True)),
                ("requests", approvals.models.fields.ExactJSONField(default=list)),
                ("done", models.PositiveIntegerField(default=0)),
                ("findings", approvals.models.fields.ExactJSONField(default=list)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Verification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("finished_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("anchors", approvals.models.fields.ExactJSONField(default=list)),
                ("progress", approvals.models.fields.ExactJSONField(default=dict)),
                ("fault", models.TextField(blank=True)),
                (
                    "asked_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("finished_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("program", models.TextField()),
                ("inputs", approvals.models.fields.ExactJSONField(null=True)),
                ("proof", approvals.models.fields.ExactJSONField(null=True)),
                ("barred_tools", approvals.models.fields.ExactJSONField(default=list)),
                ("suggestions", approvals.models.fields.ExactJSONField(default=list)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.agent",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("finished_at", None)),
                        fields=["due_at"],
                        name="check_due",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="request",
            index=models.Index(fields=["state", "created_at"], name="request_by_state"),
        ),
        migrations.AddIndex(
            model_name="request",
            index=models.Index(fields=["agent", "created_at"], name="request_by_agent"),
        ),
        migrations.AddIndex(
            model_name="request",
            index=models.Index(fields=["created_at"], name="request_by_time"),
        ),
        migrations.AddIndex(
            model_name="request",
            index=models.Index(
                condition=models.Q(("erased_at", None)),
                fields=["created_at"],
                name="request_unerased",
            ),
        ),
        migrations.AddConstraint(
            model_name="request",
            constraint=models.UniqueConstraint(
                condition=models.Q(("idempotency_key", ""), _negated=True),
                fields=("agent", "idempotency_key"),
                name="one_request_per_idempotency_key",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("finished_at", None)), fields=["due_at"], name="delivery_due"
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["created_at"], name="delivery_by_time"),
        ),
        migrations.AddIndex(
            model_name="charge",
            index=models.Index(fields=["tool", "sum", "settled_at"], name="charge_by_time"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(
                fields=("kind", "name", "version"), name="version_made_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="call",
            constraint=models.UniqueConstraint(fields=("run", "number"), name="call_numbered_once"),
        ),
        migrations.AddIndex(
            model_name="trial",
            index=models.Index(
                condition=models.Q(("finished_at", None)), fields=["due_at"], name="trial_due"
            ),
        ),
        migrations.AddIndex(
            model_name="verification",
            index=models.Index(
                condition=models.Q(("finished_at", None)),
                fields=["due_at"],
                name="verification_due",
            ),
        ),
    ]
