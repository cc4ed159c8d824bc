import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comparisons", "0008_judges"),
        ("workspace", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="comparison",
            name="rules_problem",
            field=models.TextField(blank=True, help_text="Why a draft's present rules give no pages."),
        ),
        migrations.AddField(
            model_name="comparison",
            name="strata_name",
            field=models.CharField(blank=True, help_text="Of the table of strata, if any.", max_length=300),
        ),
        migrations.AddField(
            model_name="output",
            name="part",
            field=models.TextField(
                blank=True, help_text="Its name in the upload's system column, if there is one."
            ),
        ),
        migrations.AlterField(
            model_name="output",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="outputs", to="workspace.upload"
            ),
        ),
        migrations.CreateModel(
            name="Addition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "against",
                    models.PositiveSmallIntegerField(
                        help_text="One system's position, or none for all.", null=True
                    ),
                ),
                (
                    "pairing",
                    models.JSONField(default=list, help_text="The researcher's rows, as in the rules."),
                ),
                ("stored_preview", models.JSONField(null=True)),
                (
                    "comparison",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="addition",
                        to="comparisons.comparison",
                    ),
                ),
                (
                    "output",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="additions",
                        to="comparisons.output",
                    ),
                ),
            ],
        ),
    ]
