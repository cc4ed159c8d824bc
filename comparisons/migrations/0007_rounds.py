import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comparisons", "0006_dealt_before"),
    ]

    operations = [
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "first_closing",
                    models.JSONField(help_text="The outcome when voting was first reopened.", null=True),
                ),
                ("reopened_at", models.BigIntegerField(help_text="In milliseconds since 1970.", null=True)),
                (
                    "last_click",
                    models.BigIntegerField(
                        default=0, help_text="The highest id of any click at that moment."
                    ),
                ),
                (
                    "late_votes",
                    models.BooleanField(
                        default=False, help_text="Whether votes came after the first closing."
                    ),
                ),
                (
                    "ending",
                    models.JSONField(help_text="The outcome when the next system was added.", null=True),
                ),
                (
                    "comparison",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="comparisons.comparison",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [
                    models.UniqueConstraint(fields=("comparison", "number"), name="one_round_a_number")
                ],
            },
        ),
    ]
