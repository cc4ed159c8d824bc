"""What a model is asked about one page, and how its answer is read."""

import json
import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from comparisons.method.judging.sheet import buttons
from comparisons.method.pages.content import PageContent

MOST_CLICKS = 3
ANSWER_FORM = (
    "Each numbered line has a + button and a − button. Answer with one JSON object and nothing else. Give every "
    f"number as a key, and as its value your net clicks on that line, from -{MOST_CLICKS} to {MOST_CLICKS}: "
    "above 0 for +, below 0 for −, and 0 to leave it alone."
)


@dataclass(frozen=True)
class Question:
    """One blind page, as a model is given it."""

    page: int
    text: str
    buttons: int


def question(number: int, content: PageContent, a_left: bool) -> Question:
    """Write a page out, relation by relation, with its pairs of buttons numbered by slot."""
    numbered = list(enumerate(buttons(content, a_left), 1))
    lines = [f"Word: {content.headword} {content.pos}".strip()] if content.headword else []
    for row in content.rows:
        lines += ["", f"Relation: {row.name}"] if row.name else []
        in_row = [each for each in numbered if each[1].relation == row.name]
        for side, group in groupby(in_row, lambda each: each[1].side):
            lines.append(f"{side.capitalize()} side:")
            for slot, button in group:
                shown = f"This whole list: {button.item or '(nothing)'}" if button.whole else button.item
                lines.append(f"{slot}. {shown}" + (f" (as in: {button.example})" if button.example else ""))
        lines += [f"Both sides also have: {'; '.join(row.common)}"] if row.common else []
    return Question(number, "\n".join(lines).strip(), len(numbered))


def answer_schema(count: int) -> dict[str, Any]:
    """Give the JSON Schema of an answer, for endpoints that can hold a model to one."""
    keys = [str(number) for number in range(1, count + 1)]
    vote = {"type": "integer", "enum": list(range(-MOST_CLICKS, MOST_CLICKS + 1))}
    return {
        "type": "object",
        "properties": dict.fromkeys(keys, vote),
        "required": keys,
        "additionalProperties": False,
    }


def read_answer(text: str, count: int) -> list[int] | None:
    """Give the net clicks by slot from the last JSON object in an answer, or None unless it has them all.

    A refusal, or an answer that breaks off, must not pass for a page on which nothing deserved a click.
    """
    objects = re.findall(r"\{[^{}]*\}", text)
    try:
        given = json.loads(re.sub(r":\s*\+", ":", objects[-1])) if objects else {}
    except ValueError:
        return None
    votes: list[Any] = [given.get(str(number)) for number in range(1, count + 1)]
    whole = len(given) == count and all(type(vote) is int and abs(vote) <= MOST_CLICKS for vote in votes)
    return votes if whole else None
