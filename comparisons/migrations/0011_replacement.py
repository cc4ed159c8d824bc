import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comparisons", "0010_staging"),
    ]

    operations = [
        migrations.AddField(
            model_name="context",
            name="replacement",
            field=models.ForeignKey(
                help_text="Takes over once it has been read.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="replacing",
                to="comparisons.corpus",
            ),
        ),
    ]
