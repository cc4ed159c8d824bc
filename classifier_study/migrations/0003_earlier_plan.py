from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classifier_study", "0002_vectors_prices_private_name"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="stored_earlier_plan",
            field=models.JSONField(help_text="The plan before the files last changed.", null=True),
        ),
    ]
