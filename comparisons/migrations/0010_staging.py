from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comparisons", "0009_additions_and_parts"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="page",
            name="comparisons_compari_3ac1a1_idx",
        ),
        migrations.RemoveIndex(
            model_name="subject",
            name="least_covered_first",
        ),
        migrations.AddField(
            model_name="comparison",
            name="staged_token",
            field=models.CharField(
                blank=True,
                help_text="The `pages_token` of the pages that were last staged for opening.",
                max_length=32,
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(fields=["comparison", "is_check", "round"], name="pages_by_round"),
        ),
        migrations.AddIndex(
            model_name="subject",
            index=models.Index(fields=["comparison", "coverage", "lot", "round"], name="least_covered_first"),
        ),
    ]
