"""Deleting a comparison."""

from django.db import transaction

from comparisons.models import Assignment, Comparison
from comparisons.services import context, evaluators, outputs
from evalsite.workspace.database.erasing import empty_journal
from evalsite.workspace.store import remove_folder


@transaction.atomic
def delete(comparison: Comparison) -> None:
    """Delete the comparison, its votes, and the outputs that no other comparison uses."""
    used = set(comparison.outputs)
    evaluators.lock_out_voters(comparison.pk, Assignment.objects.filter(page__comparison=comparison))
    remove_folder(comparison.folder)
    context.remove(comparison)
    comparison.delete()
    for output in used:
        outputs.delete_if_unused(output)
    empty_journal()
