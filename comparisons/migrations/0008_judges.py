import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comparisons", "0007_rounds"),
    ]

    operations = [
        migrations.CreateModel(
            name="Judge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "model",
                    models.CharField(
                        blank=True, help_text="As the endpoint names it, if it is known.", max_length=200
                    ),
                ),
                (
                    "prompt",
                    models.TextField(
                        blank=True, help_text="What it was told before each page, if evalsite asked it."
                    ),
                ),
                (
                    "comparison",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judges",
                        to="comparisons.comparison",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="JudgedPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("a_left", models.BooleanField()),
                ("counts", models.BinaryField(help_text="Packed rows: see method/pages/content.py.")),
                (
                    "judge",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="comparisons.judge",
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judged",
                        to="comparisons.page",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="judge",
            constraint=models.UniqueConstraint(fields=("comparison", "name"), name="one_judge_a_name"),
        ),
        migrations.AddConstraint(
            model_name="judgedpage",
            constraint=models.UniqueConstraint(fields=("judge", "page"), name="one_judgment_a_page"),
        ),
    ]
