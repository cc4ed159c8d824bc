"""What `compare` and `add` print about the files that were read and the pages that they give."""

from collections.abc import Iterator, Sequence

from comparisons.method.output import Kind
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.workload import Workload
from comparisons.models import Output
from evalsite.core.reading.options import UnsureError
from evalsite.core.wording import counted, number, share
from evalsite.workspace.commands import EvalsiteCommand, with_options_named


def note_output(command: EvalsiteCommand, output: Output, prefix: str = "") -> None:
    """Print how an output's upload was read, or raise its open question with the options that answer it."""
    upload = output.upload
    if upload.problem:
        raise with_options_named(UnsureError(upload.problem, upload.report), prefix)
    command.note_report(str(upload) if output.part else output.name, upload.report)


def last_round(preview: Preview, kind: str, names: Sequence[str], workload: Workload) -> Iterator[str]:
    """Describe the pairing, the pairs and the time of a preview's last round."""
    account, pairs = preview.account, [pair for pair in preview.pairs if pair.round == len(preview.subjects)]
    for each in account.pairing if kind == Kind.SKETCH else []:
        how = "left out" if each.left_out else f"by {each.by}" if each.by else "no partner"
        yield f"Relation: {' = '.join(name or '(none)' for name in each.names)} ({how})"
    for pair in pairs if len(names) > 2 else []:
        pages = counted(pair.pages, "page")
        yield f"Pair: {names[pair.a]} and {names[pair.b]} differ in {share(pair.share_differing)} of items, on {pages}."
    yield (
        f"Pages: {sum(pair.pages for pair in pairs):,}. Differences: {sum(pair.differences for pair in pairs):,}. "
        f"Hidden items: {account.hidden:,}. Depth: {account.depth:,}. Pages for an evaluator: {workload.pages:,}. "
        f"Minutes for an evaluator, roughly: {workload.minutes:,}."
    )
    yield from preview.warnings


def sample(preview: Preview, names: Sequence[str]) -> Iterator[str]:
    """Describe the strata, and the headwords that were left out."""
    account = preview.account
    for stratum in account.strata:
        yield f"Stratum: {stratum.name}, {stratum.sampled:,} of {counted(stratum.shared, 'headword')}."
    if any([*account.only, account.identical, account.not_sampled]):
        unshared = ", ".join(
            f"{number(count)} of {name}" for count, name in zip(account.only, names, strict=True)
        )
        yield (
            f"Headwords left out: {account.not_sampled:,} not in the sample, {account.identical:,} with no "
            f"difference, and those that are not shared ({unshared})."
        )
    if account.not_found:
        yield f"Listed, but not in every system: {', '.join(account.not_found)}"
