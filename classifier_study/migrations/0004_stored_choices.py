from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classifier_study", "0003_earlier_plan"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="stored_choices",
            field=models.JSONField(help_text="The set-up form's values, while they give no plan.", null=True),
        ),
    ]
