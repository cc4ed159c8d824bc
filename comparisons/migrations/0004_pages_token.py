from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("comparisons", "0003_context")]

    operations = [
        migrations.RenameField(model_name="comparison", old_name="plan", new_name="pages_token"),
        migrations.AlterField(
            model_name="comparison",
            name="pages_token",
            field=models.CharField(
                blank=True, help_text="Names the file of pages that are ready to be opened.", max_length=32
            ),
        ),
    ]
