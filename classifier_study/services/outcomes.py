"""What a finished study gives: its tables, figures, documents and prices."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from classifier_study.method.cost import Prices
from classifier_study.method.report.catalogue import figures_of
from classifier_study.method.report.documents import Disputes, Loaders, RecheckList
from classifier_study.method.report.outcome import Outcome
from classifier_study.method.results import TopicResult
from classifier_study.models import Figure, Study, TopicRun
from classifier_study.services import datasets

if TYPE_CHECKING:
    from classifier_study.method.experiments.doubts import Doubts
    from classifier_study.method.experiments.rankings import Rankings

NAMES_TOPICS = "random-errors"
"""The one figure that can name topics. A copy with no names is stored under `NAMELESS`."""
NAMELESS = "random-errors-nameless"


def results(study: Study) -> list[TopicResult]:
    return [run.result for run in study.runs.defer("rankings")]


def outcome(study: Study) -> Outcome:
    return Outcome(study.report, results(study), loaders(study), prices(study))


def disputes(study: Study, run: TopicRun) -> Disputes:
    return Disputes(loaders(study), run.result.topic, _rankings(run))


def recheck_list(study: Study, topic: str = "") -> RecheckList:
    return RecheckList(loaders(study), topic)


def figure(study: Study, key: str, format: str, *, public: bool = False) -> bytes:
    """Fetch a figure, or draw it if it is not stored. For the public it names no topic."""
    nameless = public and key == NAMES_TOPICS
    if format == "svg" and (stored := study.figures.filter(key=NAMELESS if nameless else key).first()):
        return bytes(stored.svg)
    whole = outcome(study)
    return (whole.nameless() if nameless else whole).figure(key, format)


def draw_figures(study: Study, outcome: Outcome) -> list[Figure]:
    """Draw the figures that are stored with a report. The caller saves them."""
    svgs = {key: outcome.figure(key, "svg") for key in figures_of(outcome.report)}
    if NAMES_TOPICS in svgs:
        svgs[NAMELESS] = outcome.nameless().figure(NAMES_TOPICS, "svg")
    return [Figure(study=study, key=key, svg=svg) for key, svg in svgs.items()]


def prices(study: Study) -> Prices | None:
    """Give the kept prices, unless they were copied from a study with other assessors."""
    kept = msgspec.convert(study.stored_prices, Prices) if study.stored_prices else None
    return kept if kept and set(kept.label_prices) == set(study.report.assessors) else None


def keep_prices(study: Study, given: Prices) -> None:
    given.check(study.report.assessors)
    study.stored_prices = msgspec.to_builtins(given)
    study.save(update_fields=["stored_prices"])


def loaders(study: Study) -> Loaders:
    return Loaders(
        rankings=partial(_every_ranking, study),
        collection=lambda: datasets.load_collection(study.dataset, study.report.settings),
        doubts=partial(_doubts, study),
        texts=lambda places, most: list(datasets.texts(study.dataset, places, most)),
    )


def _every_ranking(study: Study) -> Iterator[tuple[str, Rankings]]:
    """Fetch each topic by a query of its own. A pooler such as PgBouncer cannot keep a cursor open between them."""
    for number in list(study.runs.values_list("number", flat=True)):
        run = study.runs.get(number=number)
        yield run.result.topic, _rankings(run)


def _rankings(run: TopicRun) -> Rankings:
    from classifier_study.method import storage
    from classifier_study.method.experiments.rankings import Rankings

    return storage.unpack(bytes(run.rankings), Rankings)


def _doubts(study: Study) -> Doubts | None:
    from classifier_study.method import storage
    from classifier_study.method.experiments.doubts import Doubts

    return storage.unpack(study.doubts_file.read_bytes(), Doubts) if study.doubts_file.exists() else None
