"""The jobs that read a comparison's uploads and make its next round's pages."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

import msgspec

from comparisons.method.output import Kind
from comparisons.method.pages.index import Index
from comparisons.method.pages.making import add_pages, make_pages
from comparisons.method.pages.page_set import PageSet
from comparisons.method.pages.pairing import drop_unknown_choices
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.rules import MAX_SYSTEMS, Rules, RulesError
from comparisons.method.pages.sampling import Traits
from comparisons.models import Addition, Comparison, Output
from comparisons.services import output_files, outputs, preparing
from evalsite.core.errors import InputError
from evalsite.workspace import jobs
from evalsite.workspace.models import Job, Upload, new_token
from evalsite.workspace.store import write_file

CHOICES_DROPPED = (
    "Some of your choices of relations were dropped, because the outputs no longer have those relations."
)


def run_read(job: Job) -> None:
    comparison = Comparison.objects.get(pk=job.work_id)
    output = Output.objects.select_related("upload").get(pk=job.arguments["output"])
    rules, room = (comparison.rules, MAX_SYSTEMS) if comparison.is_draft else (_late_rules(comparison), 1)
    parts = output_files.read(output, rules, room, job.advance)
    with preparing.finishing(job) as locked:
        outputs.note_parts(locked, output, parts)
        if later := job.arguments.get("then"):
            jobs.enqueue(locked, preparing.READ_TASK, [{"output": later[0], "then": later[1:]}])


def run_pages(job: Job) -> None:
    comparison = Comparison.objects.get(pk=job.work_id)
    if any(output.upload.state != Upload.State.READ for output in preparing.outputs_of(comparison)):
        return
    addition = preparing.addition_of(comparison)
    rules = replace(comparison.rules, pairs={}, pairing=addition.pairing) if addition else comparison.rules
    try:
        with _indexed(comparison, addition) as systems:
            kept = drop_unknown_choices(systems, rules) if job.arguments.get("new_outputs") else rules
            pages, preview = _make(comparison, addition, systems, kept, job)
    except RulesError as error:
        with preparing.finishing(job):
            Comparison.objects.filter(pk=comparison.pk).update(rules_problem=str(error))
        return
    preview.warnings += [CHOICES_DROPPED] * (kept != rules)
    comparison.pages_token = new_token()
    write_file(preparing.pages_file(comparison), msgspec.json.encode(pages))
    try:
        with preparing.finishing(job) as locked:
            outputs.release_replaced(locked)
            stored = {"stored_preview": msgspec.to_builtins(preview)}
            own = stored | {"stored_rules": msgspec.to_builtins(kept)} if comparison.is_draft else {}
            Comparison.objects.filter(pk=comparison.pk).update(pages_token=comparison.pages_token, **own)
            Addition.objects.filter(comparison=comparison).update(pairing=kept.pairing, **stored)
    except BaseException:
        preparing.pages_file(comparison).unlink(missing_ok=True)
        raise


def _make(
    comparison: Comparison, addition: Addition | None, systems: Sequence[Index], rules: Rules, job: Job
) -> tuple[PageSet, Preview]:
    strata = None
    if comparison.strata_name:
        strata = msgspec.json.decode(comparison.strata_file.read_bytes(), type=list[Traits])
    if addition and (earlier := comparison.preview):
        return add_pages(systems, rules, earlier, addition.against, strata, job.advance)
    return make_pages(systems, rules, strata, job.advance)


@contextmanager
def _indexed(comparison: Comparison, addition: Addition | None) -> Iterator[list[Index]]:
    """Open every system's output, and that of one being added."""
    found = preparing.outputs_of(comparison)
    if len(found) < 2:
        raise InputError(preparing.TOO_FEW)
    outputs.check_room(len(found))
    names = (addition or comparison).system_names
    founders = comparison.systems.filter(round=1).count()
    late_rules = _late_rules(comparison) if len(found) > founders else comparison.rules
    with ExitStack() as stack:
        systems = []
        for position, (output, name) in enumerate(zip(found, names, strict=True)):
            rules = comparison.rules if position < founders else late_rules
            _find_neighbours(comparison, output, rules)
            systems.append(stack.enter_context(output_files.indexed(output, name, rules)))
        yield systems


def _find_neighbours(comparison: Comparison, output: Output, rules: Rules) -> None:
    """Read word vectors again if the rules ask for other headwords, or more neighbours, than they have given."""
    if output_files.path_of(output, rules).exists():
        return
    if not (parts := output_files.read(output, rules, MAX_SYSTEMS)):
        raise RulesError(output.upload.problem)
    if not outputs.is_shared(output.upload, comparison):
        Upload.objects.filter(pk=output.upload_id).update(stored_report=output.upload.stored_report)
        Output.objects.filter(pk=output.pk).update(contents=parts[output.part])


def _late_rules(comparison: Comparison) -> Rules:
    """Give the rules that a late system is read by: word vectors are asked for the first round's headwords."""
    rules = comparison.rules
    if rules.headwords or comparison.kind != Kind.THESAURUS:
        return rules
    pages = preparing.in_batches(comparison.real_pages.filter(round=1))
    subjects = groupby(pages, attrgetter("subject"))
    return replace(rules, headwords=[next(same).content.headword for _, same in subjects])
