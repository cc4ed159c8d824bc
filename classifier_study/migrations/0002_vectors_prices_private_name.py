from pathlib import PurePath
from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def mark_names_made_from_files(apps: Any, schema_editor: Any) -> None:
    """Note which studies are named after their first file of judgments, so that the public link can hide it."""
    studies = apps.get_model("classifier_study", "Study").objects
    for pk, name, files in list(studies.values_list("pk", "name", "dataset__judgments__files")):
        default = f"Study of {PurePath(files[0]['name']).stem}"[:190]
        if name.startswith(default):
            studies.filter(pk=pk).update(private_name=default)


class Migration(migrations.Migration):
    dependencies = [
        ("classifier_study", "0001_initial"),
        ("workspace", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="private_name",
            field=models.CharField(
                blank=True,
                help_text="A name that was made from a file's, which may be an assessor's.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="stored_prices",
            field=models.JSONField(help_text="The prices last given for the cost.", null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="vectors",
            field=models.ForeignKey(
                help_text="The documents' vectors, for a variant.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="workspace.upload",
            ),
        ),
        migrations.RunPython(mark_names_made_from_files, migrations.RunPython.noop),
    ]
