"""Made-up files, and short ways to post them to the set-up pages."""

import html

from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.models import Comparison
from tests.comparisons.voting import plain_csv

RULES = {"threshold": 2, "seed": 0, "checks": 0, "click_cap": 99, "count": 3}


FRUIT_C = {"apple": ["pear", "fig", "pie"], "leek": ["onion", "kale", "wales"], "oak": ["yew", "elm", "tree"]}


SKETCH_A = {"buy": {"object": ["a", "b"], "adverb": ["d"], "subject": ["s"]}}


SKETCH_B = {"buy": {"object": ["a", "x"], "manner": ["e"], "subject": ["t"]}}


def file(name, lists):
    return SimpleUploadedFile(name, lists if isinstance(lists, bytes) else plain_csv(lists)[1])


def by_system(systems):
    rows = [
        f"{name},{word},{item}" for name, lists in systems.items() for word in lists for item in lists[word]
    ]
    return file("all.csv", "\n".join(["system,headword,item", *rows]).encode())


def new(client, kind="thesaurus", **fields):
    return html.unescape(client.post("/comparisons/new/", {"kind": kind, **fields}, follow=True).text)


def post(client, path="setup/", **fields):
    return html.unescape(client.post(f"/comparisons/{only().pk}/{path}", fields, follow=True).text)


def only():
    return Comparison.objects.get()


def system_path(position):
    return f"setup/systems/{only().systems.get(position=position).pk}/"
