from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comparisons", "0011_replacement"),
    ]

    operations = [
        migrations.AddField(
            model_name="comparison",
            name="replaced",
            field=models.ManyToManyField(
                help_text="Outputs that are kept until those in their place give pages.",
                related_name="replaced_in",
                to="comparisons.output",
            ),
        ),
    ]
