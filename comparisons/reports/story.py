"""All that the results page and the report say, from one read of the votes."""

from dataclasses import dataclass
from typing import Any

from comparisons.method.statistics.result import Result
from comparisons.models import Comparison
from comparisons.reports import wording
from comparisons.reports.charts import Chart, charts
from comparisons.reports.examples import examples
from comparisons.reports.summary import summarise
from comparisons.services.counting import Reading, read
from evalsite.core.wording import listed
from evalsite.workspace.database.snapshot import snapshot

BUSIEST = 5


@dataclass(frozen=True)
class Story:
    reading: Reading
    result: Result
    charts: dict[str, Chart]


def story(comparison: Comparison, *, anonymous: bool) -> Story:
    reading = read(comparison, anonymous=anonymous)
    result = summarise(reading)
    return Story(reading, result, charts(reading, result))


def told(comparison: Comparison, *, anonymous: bool) -> tuple[Story, dict[str, Any]]:
    """The story, and the context for `_story.html`."""
    with snapshot():
        found = story(comparison, anonymous=anonymous)
        reading, result = found.reading, found.result
        slices = [chart for name, chart in found.charts.items() if name != "margin"]
        return found, {
            "comparison": comparison,
            "result": result,
            "excluded": listed(
                [f"{name} ({why})" if why else name for name, why in reading.excluded.items()]
            ),
            "other_people": wording.other_people(result),
            "these_people": wording.these_people(result),
            "would_settle": wording.what_would_settle_it(result),
            "recounts": wording.recounts(result),
            "busiest": _busiest(reading),
            "examples": examples(reading),
            "margin_chart": found.charts.get("margin"),
            "slices": [slices[start : start + 2] for start in range(0, len(slices), 2)],
        }


def _busiest(reading: Reading) -> list[tuple[str, float]]:
    clicks = reading.votes.by_evaluator.clicks
    first = (-clicks).argsort(kind="stable")[:BUSIEST]
    return [(reading.names[each], clicks[each] / clicks.sum()) for each in first if clicks[each]]
