"""Nothing public singles anyone out. Every text that a person controls holds the mark, but the names of the systems."""

import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from comparisons.method.output import Kind
from comparisons.method.pages.rules import Rules
from comparisons.services import drafts, evaluators, opening, running
from comparisons.services.outputs import NewOutput
from comparisons.services.participants import Participant
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import sharing
from tests.comparisons.reports.crowds import content, csv_rows
from tests.comparisons.reports.rankings import add, close, reopen
from tests.comparisons.voting import NAMES, distinct_lists, opened, started, vote

pytestmark = pytest.mark.django_db

MARK = "Novak"


def marked(systems, django_user_model):
    def output(lists, name):
        rows = f"{MARK} head,{MARK} word,{MARK} note\n" + "".join(
            f"{h},{i},{MARK}\n" for h, (i,) in lists.items()
        )
        options = ReadOptions(columns={"headword": f"{MARK} head", "item": f"{MARK} word"})
        return NewOutput([SimpleUploadedFile(f"{MARK} {name}.csv", rows.encode())], name, options)

    comparison = drafts.create(
        django_user_model.objects.create_user(MARK, f"{MARK}@example.org"),
        Kind.THESAURUS,
        *map(output, distinct_lists(systems, 3), NAMES, strict=False),
        rules=Rules(headwords=["w0", "w1", "w2", MARK], checks=1),
        strata=[
            SimpleUploadedFile(
                f"{MARK} strata.csv", f"headword,stratum\nw0,x\nw1,x\nw2,y\n{MARK},{MARK}\n".encode()
            )
        ],
        wait=True,
    )
    opening.open_voting(comparison)
    texts = dict.fromkeys(["instructions", "consent", "completion_code"], f"Ask {MARK}")
    questions = f"Post, asks {MARK} | Professor {MARK} | student\nName, asks {MARK}"
    running.configure(comparison, **texts, questions=questions, completion_url=f"https://example.org/{MARK}")
    answers = {f"Post, asks {MARK}": f"Professor {MARK}", f"Name, asks {MARK}": MARK}
    people = [started(comparison, answers, f"Dr {MARK}") for _ in range(4)]
    people.append(evaluators.join(comparison, "visit", Participant(f"id-{MARK}"), answers))
    for number, person in enumerate(people):
        for page in [each.page for each in person.assignments.all()]:
            vote(
                person,
                page.number,
                {page.content.rows[0].sides[0][0].text: number - 1},
                comment=f"{MARK} was here",
            )
    evaluators.exclude(people[0], f"{MARK} clicked at random")
    reopen(close(comparison))
    return comparison


def everything_public(comparison):
    """Follow every link from the public page, and open the files that are made to be passed on."""
    sharing.publish(comparison, public=True)
    home, client = comparison.public_path, Client()
    found, waiting = {}, {home}
    while waiting:
        url = waiting.pop()
        response = client.get(url)
        assert response.status_code == 200, url
        found[url] = str(response.headers) + response.getvalue().decode()
        links = re.findall(f'(?:href|src)="({home}[^"]*)"', found[url].replace("&amp;", "&"))
        waiting |= {
            link for link in links if not re.search(r"sort=|\.pdf|\.png|\.svg(?!\?v)", link)
        } - found.keys()
    archive = zipfile.ZipFile(io.BytesIO(content(comparison, "archive")))
    found |= {name: archive.read(name).decode() for name in archive.namelist()}
    return found | {name: content(comparison, name).decode() for name in ("report", "latex")}


@pytest.mark.parametrize("late", [False, True], ids=["two systems", "a ranking in its second round"])
def test_no_marked_text_is_public(late, django_user_model, admin_client):
    comparison = marked(2, django_user_model)
    if late:
        add(comparison, 3)
    own = admin_client.get(comparison.get_absolute_url()).text
    assert f"E2 Dr {MARK}" in own
    found = everything_public(comparison)
    assert len(found) > 20
    assert [name for name, text in found.items() if MARK.lower() in text.lower()] == []


@pytest.mark.parametrize(
    ("sizes", "shown"),
    [
        ((5, 5, 0), ["linguist", "student"]),
        ((5, 4, 1), ["linguist"]),
        ((6, 5, 1), ["linguist"]),
        ((5, 0, 1), []),
    ],
)
def test_only_groups_of_five_are_public_and_no_smaller_one_can_be_found_by_subtraction(sizes, shown):
    comparison = opened()
    running.configure(comparison, questions="Post | linguist | student | professor")
    for post, size in zip(["linguist", "student", "professor"], sizes, strict=True):
        for _ in range(size):
            vote(started(comparison, {"Post": post}), "apple", {"plum": 1})
        started(comparison, {"Post": post})  # Someone who never voted makes no group larger.
    found = everything_public(comparison)
    for text in found[comparison.public_path], found["result.json"], "".join(found.values()):
        assert [post for post in ("linguist", "student", "professor") if post in text] == shown
    assert "linguist" not in found["evaluators.csv"]
    assert "time" not in csv_rows(found["clicks.csv"].encode())[0]


def test_a_figure_has_labels_on_the_researchers_page_and_none_when_saved(signed_in, researcher):
    vote(started(comparison := opened(owner=researcher), label="Ann"), "apple", {"plum": 1}, comment="Hm")
    home = comparison.get_absolute_url()
    for page in "figures/evaluators.svg?v=stale", "pages/1/", "tables/comments/":
        assert b"Ann" in signed_in.get(home + page).getvalue()
    assert b"Ann" not in signed_in.get(home + "figures/evaluators.svg").getvalue() + content(
        comparison, "figure-evaluators"
    )
