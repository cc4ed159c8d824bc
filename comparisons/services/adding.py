"""Adding a system to a comparison that has been opened. It is prepared first, then starts a new round."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.db import transaction

from comparisons.method.output import Kind
from comparisons.method.pages.items import key
from comparisons.method.pages.relations import with_placeholder
from comparisons.method.pages.rules import Rules
from comparisons.models import Addition, Comparison
from comparisons.services import closing, context, opening, outputs, preparing, staging
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.core.wording import listed
from evalsite.workspace import jobs


def position_of(comparison: Comparison, name: str) -> int | None:
    """Find the system that a new one is to be set against. No name means all of them."""
    names = comparison.system_names
    found = [at for at, each in enumerate(names) if each == name] or [
        at for at, each in enumerate(names) if each.casefold() == name.casefold()
    ]
    if name and len(found) != 1:
        raise InputError(
            f"There is no system “{name}” to set it against. There are {listed(names, len(names))}."
        )
    return found[0] if name else None


def rows_for(comparison: Comparison, pairs: Mapping[str, str]) -> list[list[str]]:
    """Turn "earlier relation: the new system's", with "" for none, into rows of the pairing."""
    rows = [[name or "" for name in relation.names] for relation in comparison.pairing]
    found = []
    for earlier, partner in pairs.items():
        fitting = [row for row in rows if key(with_placeholder(earlier)) in map(key, filter(None, row))]
        if not fitting:
            raise InputError(f"There is no relation “{earlier}” to pair. The pairing lists their names.")
        found.append([*fitting[0], partner])
    return Rules(pairing=found).pairing


def prepare(
    comparison: Comparison,
    given: outputs.Given,
    against: int | None = None,
    *,
    pairing: Sequence[list[str]] = (),
    wait: bool = False,
    watch: jobs.Handler | None = None,
) -> None:
    """Prepare a new system's pages, in place of any that was being prepared. Voting goes on meanwhile.

    Small files, or any if `wait`, are read at once, and bad ones leave nothing behind.
    """
    kind, position = Kind(comparison.kind), comparison.systems.count()
    with outputs.receiving([given], comparison.owner, kind, position) as [new]:
        fresh = comparison.locked()
        if fresh.is_draft:
            raise InputError("This is still a draft. Add the system in its set-up, before voting opens.")
        outputs.check_room(fresh.systems.count() + 1)
        if old := preparing.addition_of(fresh):
            outputs.keep_replaced(fresh, old.output)
            old.delete()
        Addition.objects.create(
            comparison=fresh, output=new.output, name=new.name, against=against, pairing=list(pairing)
        )
        outputs.delete_unused([old.output] if old else [])
        preparing.queue(fresh)
    try:
        if preparing.start(comparison, wait=wait, watch=watch):
            preparing.refuse_bad_input(comparison)
    except BaseException:
        discard(comparison)
        raise


def change(comparison: Comparison, against: int | None, pairing: list[list[str]]) -> None:
    """Change whom the new system is set against, and how its relations are paired."""
    with _changing(comparison) as addition:
        if (addition.against, addition.pairing) != (against, pairing):
            addition.against, addition.pairing = against, pairing
            addition.save(update_fields=["against", "pairing"])
            preparing.queue(addition.comparison)


def correct(comparison: Comparison, options: ReadOptions) -> None:
    """Read the new system's upload again, with the user's word on its columns or encoding."""
    with _changing(comparison) as addition:
        outputs.reread(addition.output.upload, addition.comparison, options)
        addition.stored_preview = None
        addition.save(update_fields=["stored_preview"])
        preparing.queue(addition.comparison, new_outputs=True)


@transaction.atomic
def discard(comparison: Comparison) -> None:
    """Forget the system that was being prepared, if there is one."""
    fresh = comparison.locked()
    if addition := preparing.addition_of(fresh):
        preparing.discard(fresh)
        addition.delete()
        outputs.delete_unused([addition.output])
    comparison.refresh_from_db()


def open_round(comparison: Comparison) -> int:
    """Start the new round, which reopens voting. Returns the number of new pages."""
    existing(comparison)
    pages = staging.stage(comparison)
    closing.warm_up(comparison)
    with staging.unchanged(comparison) as fresh:
        addition = existing(fresh)
        closing.start_round(fresh)
        position = fresh.systems.count()
        fresh.systems.create(position=position, output=addition.output, name=addition.name, round=fresh.round)
        fresh.stored_preview = addition.stored_preview
        fresh.save(update_fields=["stored_preview"])
        addition.delete()
        opening.begin_dealing(fresh)
        context.queue(fresh)
        jobs.wake()
    comparison.refresh_from_db()
    return pages


def existing(comparison: Comparison) -> Addition:
    """Give the system that is being added, or refuse if there is none."""
    if addition := preparing.addition_of(comparison):
        return addition
    raise InputError("No system is waiting to be added. Its round may have just been started.")


@contextmanager
def _changing(comparison: Comparison) -> Iterator[Addition]:
    with transaction.atomic():
        yield existing(comparison.locked())
    preparing.start(comparison)
