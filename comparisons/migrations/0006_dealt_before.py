"""Evaluators who were dealt all of their pages at Start get the counts that dealing now keeps."""

from typing import Any

from django.db import migrations
from django.db.models import Count, F, OuterRef, Subquery
from django.db.models.functions import Coalesce


def fill(apps: Any, editor: Any) -> None:
    everyone = apps.get_model("comparisons", "Evaluator").objects
    comparison = apps.get_model("comparisons", "Comparison").objects.filter(pk=OuterRef("comparison"))
    dealt = (
        apps.get_model("comparisons", "Assignment")
        .objects.filter(evaluator=OuterRef("pk"))
        .values("evaluator")
    )

    def counted(rows: Any) -> Coalesce:
        return Coalesce(Subquery(rows.annotate(n=Count("pk")).values("n")), 0)

    everyone.update(
        page_count=counted(dealt.filter(page__is_check=False)),
        check_count=counted(dealt.filter(page__is_check=True)),
    )
    everyone.update(first_total=F("page_count") + F("check_count"))
    everyone.filter(through_open_link=True).update(open_token=Subquery(comparison.values("open_token")))
    everyone.filter(participant_id__regex="^[0-9a-f]{24}$").update(platform="prolific")
    everyone.filter(participant_id__regex="^A[0-9A-Z]{9,24}$").update(platform="mturk")
    if editor.connection.vendor == "postgresql":
        editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # A table with checks pending cannot be altered.


class Migration(migrations.Migration):
    dependencies = [("comparisons", "0005_dealing")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
