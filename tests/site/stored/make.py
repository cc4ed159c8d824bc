"""Made-up data as the first release stored it, which every later release must open.

`python -m tests.site.stored.make` wrote the two files beside this one. Once that release is out, leave them as they
are: when a test of them fails, it is the migration that needs mending.
"""

import json
import tempfile
from pathlib import Path

from tests.conftest import PASSWORD
from tests.evalsite.server.load import start_study
from tests.stack import Stack

BACKUP = Path(__file__).with_name("0.1.0.zip")
EXPECTED = Path(__file__).with_name("0.1.0.json")

_COMPARISONS = """
from django.contrib.auth.models import User
from msgspec.structs import replace
from comparisons.services import saving
from evalsite.workspace import jobs, sharing
from tests.comparisons import voting

owner = User.objects.get(username="researcher")
thesaurus = voting.opened(owner=owner)
first, second = voting.started(thesaurus, label="Made up, č. 1"), voting.started(thesaurus)
voting.vote(first, "apple", {"plum": 2, "laptop": -1}, comment="A made-up comment: “=1+1” שלום")
(undone,) = voting.vote(second, "leek", {"garlic": 1}, finish=False)
saving.save(second.token, [replace(undone, undo=True)])
voting.vote(second, "oak", {"ash": 1, "cask": -1})
sharing.share(thesaurus, "admin")
sharing.publish(thesaurus, public=True)

sketch = voting.opened({"tea": {"modifier": ["green", "hot"]}}, {"tea": {"modifier": ["green", "the"]}}, owner=owner)
voting.vote(voting.started(sketch), "tea", {"hot": 1, "the": -1})
voting.draft(["wind farm", "rotor"], ["wind farm", "of the"], owner=owner)
jobs.drain()
"""

# What a user would look at. It goes through pages and services, so it outlasts any change to the tables.
_ACCOUNT = f"""
import json
from django.test import Client
from classifier_study.models import Study
from comparisons.models import Comparison, Evaluator
from comparisons.services import output_files, preparing
from evalsite.workspace.models import Upload, Work

client = Client(headers={{"host": "localhost"}})
assert client.post("/sign-in/", {{"username": "admin", "password": "{PASSWORD}"}}).status_code == 302
paths = ["/", *(work.get_absolute_url() for work in Work.objects.all())]
paths += [evaluator.path for evaluator in Evaluator.objects.order_by("pk")]
study = Study.objects.get()
outputs = [output_files.path_of(each.outputs[0], each.rules) for each in Comparison.objects.all()]
print(json.dumps({{
    "pages": {{path: client.get(path, follow=True).status_code for path in paths}},
    "uploads": sorted(path.stat().st_size for upload in Upload.objects.all() for path in upload.paths),
    "lists": [len(json.loads(path.read_text())["lists"]) for path in outputs],
    "draft_pages": len(preparing.load_pages(Comparison.objects.get(state="draft")).pages),
    "opened": sorted(Comparison.objects.exclude(state="draft").values_list("pk", flat=True)),
    "study": study.report.answer,
    "margins": len(b"".join(client.get(f"/studies/{{study.pk}}/tables/margins.csv")).splitlines()),
}}))
"""


def account_of(stack):
    account = json.loads(stack.python(_ACCOUNT))
    results = [json.loads(stack.run("export", pk, "--format", "json").stdout) for pk in account["opened"]]
    return account | {"scores": [[system["score"] for system in each["systems"]] for each in results]}


def make():
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(folder)
        stack.run("account", "admin", "--create", "--admin", "--password", input=PASSWORD)
        stack.run("account", "researcher", "--create")
        start_study(stack)
        stack.python(_COMPARISONS)
        stack.run("backup", BACKUP, "--force")
        account = account_of(stack)
    assert set(account["pages"].values()) == {200}, account
    assert account["scores"] == [[3, -2], [1, -1]], account
    EXPECTED.write_text(json.dumps(account, indent=2, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    make()
