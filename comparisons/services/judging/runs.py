"""Where a run of `evalsite judge` gets its pages and stores its votes: in this data folder, or on a lab's site."""

import json
import os
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from comparisons.method.judging.prompt import Question
from comparisons.models import Comparison
from comparisons.services.judging import judges, pages
from evalsite.core.errors import InputError

TOKEN_VARIABLE = "EVALSITE_TOKEN"
TIMEOUT_SECONDS = 60


class Run:
    """One pass of a model over the pages that it has not voted on."""

    prompt: str
    judged: int
    """Pages that had votes when the run began."""
    total: int

    def next_questions(self, after: int) -> list[Question]:
        raise NotImplementedError

    def store(self, page: int, votes: list[int]) -> None:
        raise NotImplementedError

    def questions(self) -> Iterator[Question]:
        """Go once through the pages that had no votes when the run began. A later round waits for the next run."""
        after, left = 0, self.total - self.judged
        while found := self.next_questions(after)[:left]:
            yield from found
            after, left = found[-1].page, left - len(found)


class LocalRun(Run):
    def __init__(self, comparison: Comparison, name: str, model: str, *, restart: bool) -> None:
        self._judge = judges.begin_run(comparison, name, model, restart=restart)
        self._a_left = pages.sheet_of(comparison).a_left
        self.prompt, self.total = self._judge.prompt, len(self._a_left)
        self.judged = self._judge.pages.count()

    def next_questions(self, after: int) -> list[Question]:
        return pages.questions(self._judge, after)

    def store(self, page: int, votes: list[int]) -> None:
        judges.store_page(self._judge, page, votes, self._a_left)


class SiteRun(Run):
    """A run through a site's API, so that the endpoint's key never leaves the researcher's machine."""

    def __init__(self, site: str, comparison: int, name: str, model: str, *, restart: bool) -> None:
        if not site.startswith(("http://", "https://")) or not os.environ.get(TOKEN_VARIABLE):
            raise InputError(
                f"Give the site's address with http:// or https://, and an API token in {TOKEN_VARIABLE}."
            )
        self._address = f"{site.rstrip('/')}/api/v1/comparisons/{comparison}/models/"
        begun = self._call("POST", "runs/", {"name": name, "model": model, "restart": restart})
        self._address += f"{begun['id']}/"
        self.prompt, self.judged, self.total = begun["prompt"], begun["pages_judged"], begun["pages"]

    def next_questions(self, after: int) -> list[Question]:
        return [Question(**each) for each in self._call("GET", f"questions/{after}/")["questions"]]

    def store(self, page: int, votes: list[int]) -> None:
        self._call("PUT", f"pages/{page}/", {"votes": votes})

    def _call(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(self._address + path, data, {"Content-Type": "application/json"}, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {os.environ[TOKEN_VARIABLE].strip()}")
        try:
            try:
                with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                    return json.load(response)
            except HTTPError as error:
                raise InputError(f"The site says: {json.load(error)['error']['message']}") from error
        except (OSError, HTTPException, json.JSONDecodeError, KeyError) as error:
            raise InputError(f"No evalsite answered at {self._address} ({error}).") from error
