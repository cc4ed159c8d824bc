"""Asking a model through an OpenAI-compatible endpoint. Only `evalsite judge` uses this: the server never calls out."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import openai

from comparisons.method.judging.prompt import Question, answer_schema, read_answer
from evalsite.core.errors import InputError

KEY_VARIABLE = "OPENAI_API_KEY"
TRIES = 3
"""For an answer that can be read."""
RETRIES = 4
"""By the client, after a rate limit, a server's error or a timeout. It waits as long as it is told to."""
FAILURES_IN_A_ROW = 3


class UnansweredError(Exception):
    """The endpoint gave nothing for this page, but may for the next."""


@dataclass
class RunSummary:
    judged: int = 0
    missing: dict[int, str] = field(default_factory=dict)
    """The reason, by page."""


class Endpoint:
    def __init__(self, url: str, model: str, timeout: float) -> None:
        key = os.environ.get(KEY_VARIABLE) or "none"  # A local server wants none, but the client insists.
        self._client = openai.OpenAI(base_url=url, api_key=key, timeout=timeout, max_retries=RETRIES)
        self._model, self._plain = model, False

    def votes(self, prompt: str, question: Question) -> list[int] | None:
        """Ask for a page's net clicks by slot. None if no answer could be read."""
        for attempt in range(TRIES):
            if (votes := read_answer(self._ask(prompt, question, attempt), question.buttons)) is not None:
                return votes
        return None

    def _ask(self, prompt: str, question: Question, attempt: int) -> str:
        messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question.text}]
        schema = {"name": "votes", "strict": True, "schema": answer_schema(question.buttons)}
        # Asking again at a temperature of 0 would bring the same answer.
        held = {"temperature": attempt / 2, "response_format": {"type": "json_schema", "json_schema": schema}}
        try:
            try:
                return self._complete(messages=messages, **({} if self._plain else held))
            except openai.BadRequestError, openai.UnprocessableEntityError:
                # Not every model takes a temperature or a schema.
                answer = self._complete(messages=messages)
                self._plain = True
                return answer
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            raise InputError(f"The endpoint did not accept the key. Set {KEY_VARIABLE} to yours.") from error
        except openai.NotFoundError as error:
            raise InputError(
                f"The endpoint has no model “{self._model}”, or the address is wrong. Most end in /v1."
            ) from error
        except openai.APIStatusError as error:
            raise UnansweredError(f"the endpoint answered with status {error.status_code}") from error
        except openai.APIError as error:
            raise UnansweredError(f"the endpoint did not answer ({error.message.rstrip('.')})") from error

    def _complete(self, **request: Any) -> str:
        try:
            return str(
                self._client.chat.completions.create(model=self._model, **request).choices[0].message.content
            )
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise UnansweredError("the endpoint's answer was no chat completion") from error


def judge_pages(
    endpoint: Endpoint, prompt: str, questions: Iterable[Question], store: Callable[[int, list[int]], None]
) -> RunSummary:
    """Ask about each page in turn, and store its votes at once, so that stopping loses none."""
    summary, failures = RunSummary(), 0
    for question in questions:
        try:
            votes, failures = endpoint.votes(prompt, question), 0
        except UnansweredError as error:
            summary.missing[question.page], failures = str(error), failures + 1
            if failures == FAILURES_IN_A_ROW:
                raise InputError(
                    f"Stopped after {failures} pages in a row, because {error}. "
                    "The votes so far are stored, and the same command goes on from there."
                ) from error
            continue
        if votes is None:
            summary.missing[question.page] = f"none of {TRIES} answers could be read"
        else:
            store(question.page, votes)
            summary.judged += 1
    return summary
