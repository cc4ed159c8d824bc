"""A comparison gets a row for each system, in place of its two outputs."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def fill(apps: Any, editor: Any) -> None:
    system = apps.get_model("comparisons", "System")
    for comparison in apps.get_model("comparisons", "Comparison").objects.all():
        for position, output in enumerate([comparison.output_a, comparison.output_b]):
            system.objects.create(comparison=comparison, position=position, output=output, name=output.name)
    apps.get_model("comparisons", "Page").objects.update(subject=models.F("number") - 1)
    if editor.connection.vendor == "postgresql":
        editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # A table with checks pending cannot be altered.


class Migration(migrations.Migration):
    dependencies = [
        ("comparisons", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="comparison",
            name="round",
            field=models.PositiveSmallIntegerField(default=1, help_text="Adding a system starts the next."),
        ),
        migrations.AddField(
            model_name="page",
            name="round",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="page",
            name="stratum",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="page",
            name="subject",
            field=models.PositiveIntegerField(
                default=0,
                help_text="Numbers its headword or band of terms from 0, alike for every pair and round.",
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="system_a",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="The position of the system that is A here."
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="system_b",
            field=models.PositiveSmallIntegerField(default=1, help_text="Always a later one than A."),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="counts",
            field=models.BinaryField(default=b"", help_text="Packed rows: see method/pages/content.py."),
        ),
        migrations.AlterField(
            model_name="click",
            name="target",
            field=models.PositiveIntegerField(help_text="Its place in the page's targets."),
        ),
        migrations.AlterField(
            model_name="page",
            name="number",
            field=models.PositiveIntegerField(
                help_text="From 1, by round and subject. A round's checks come last."
            ),
        ),
        migrations.AlterField(
            model_name="page",
            name="targets",
            field=models.BinaryField(help_text="Packed rows: see method/pages/content.py."),
        ),
        migrations.CreateModel(
            name="System",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(help_text="From 0, in upload order.")),
                ("name", models.CharField(max_length=100)),
                ("round", models.PositiveSmallIntegerField(default=1, help_text="In which it joined.")),
                (
                    "comparison",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="systems",
                        to="comparisons.comparison",
                    ),
                ),
                (
                    "output",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="systems",
                        to="comparisons.output",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "constraints": [
                    models.UniqueConstraint(fields=("comparison", "position"), name="one_system_a_position")
                ],
            },
        ),
        migrations.RunPython(fill),
        migrations.RemoveField(
            model_name="comparison",
            name="output_a",
        ),
        migrations.RemoveField(
            model_name="comparison",
            name="output_b",
        ),
    ]
