"""Deleting a comparison."""

from django.db import transaction

from comparisons.models import Comparison
from comparisons.services import context, evaluators, outputs, preparing
from evalsite.workspace.database.erasing import empty_journal
from evalsite.workspace.store import remove_folder


@transaction.atomic
def delete(comparison: Comparison) -> None:
    """Delete the comparison, its votes, and the outputs that no other comparison uses."""
    used = [*preparing.outputs_of(comparison), *comparison.replaced.all()]
    evaluators.lock_out_voters(comparison.pk)
    remove_folder(comparison.folder)
    context.remove(comparison)
    comparison.delete()
    outputs.delete_unused(used)
    empty_journal()
