"""Everything that an evaluator's browser receives, held against what it must not learn."""

import json
import re

from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from comparisons.method.output import Kind
from comparisons.method.pages.blinding import fingerprint
from comparisons.method.pages.rules import Rules
from comparisons.models import Assignment
from comparisons.services import adding, drafts, evaluators, opening, running
from comparisons.services.outputs import NewOutput
from tests.comparisons.views.driving import press, until_saved
from tests.comparisons.voting import distinct_lists, new_output, opened, started

WORDS = [f"word{letter}" for letter in "abcdefghijklmn"]
SYSTEMS = [
    {
        "name": "Aardvark",
        "corpus": "corpusofaardvarks",
        "relation": "obj",
        "score": "7.4321",
        "hits": "918273",
    },
    {
        "name": "Bilby",
        "corpus": "corpusofbilbies",
        "relation": "bilby_takes_obj",
        "score": "9.8765",
        "hits": "645546",
    },
]


def export(system, word, own):
    def relation(name, items):
        lines = "".join(
            f'<coll hits="{system["hits"]}" score="{system["score"]}">{item}</coll>' for item in items
        )
        return f'<gramrel name="{name}">{lines}</gramrel>'

    few = relation(system["relation"], [f"common{word}1", f"common{word}2", f"{word}_{own[0]}"])
    many = relation("mod", [f"{word}_{letter}" for letter in own[1:]])
    body = f'<keyword pos="">{word}</keyword>{few + many if own[0] == "p" else many + few}'
    text = f"<export><header><corpus>{system['corpus']}</corpus></header><wordsketch>{body}</wordsketch></export>"
    return SimpleUploadedFile(f"{system['name']}file-{word}.xml", text.encode())


def comparison_of(owner, order, **rules):
    sides = [
        NewOutput([export(SYSTEMS[n], word, ["pqrs", "tuvw"][n]) for word in WORDS], SYSTEMS[n]["name"])
        for n in order
    ]
    comparison = drafts.create(
        owner, Kind.SKETCH, *sides, name="Aardvark or Bilby", rules=Rules(**rules), wait=True
    )
    opening.open_voting(comparison)
    running.set_open_link(comparison, enabled=True)
    return comparison


def test_no_byte_sent_to_an_evaluator_names_a_system(new_tab, live_server, researcher):
    comparison = comparison_of(researcher, (0, 1), checks=1)
    tab, received = new_tab(), []

    def record(route):
        response = route.fetch(max_redirects=0)
        received.append(f"{route.request.url} {response.headers} {response.text()}")
        route.fulfill(response=response)

    tab.context.route("**/*", record)
    tab.goto(live_server.url + comparison.open_path)
    press(tab, "Start")
    for page in range(len(WORDS) + 1):
        tab.get_by_role("button", name="Plus").first.click()
        received.append(tab.content())
        press(tab, "Next")
        if page in (0, 7):
            until_saved(tab)
            tab.reload()
    expect(tab.get_by_text("and everything is saved")).to_be_visible()
    tab.context.unroute_all(behavior="ignoreErrors")
    everything = "\n".join(received).lower()
    assert all(f"{word} p" in everything and f"{word} t" in everything for word in WORDS)
    secrets = ["aardvark", "bilb", "7.432", "9.876", "918273", "918,273", "645546", "645,546", "commonword"]
    secrets += [comparison.secret, "a_left", "is_check", '"rank"', researcher.username]
    assert [secret for secret in secrets if secret in everything] == []
    assert Assignment.objects.filter(a_left=True, page__is_check=False).count() == len(WORDS) / 2


def test_an_evaluator_is_sent_the_same_bytes_whichever_system_is_a(client, researcher):
    """So no id, order or attribute can follow a system: with A and B swapped, nothing moves."""
    sent = []
    for order in (0, 1), (1, 0):
        (evaluator,) = evaluators.invite(comparison_of(researcher, order, show_common=True), 1)
        evaluators.start(evaluator)
        dealt = list(evaluator.assignments.order_by("page"))
        evaluator.assignments.all().delete()
        for position, each in enumerate(dealt):
            each.position, each.a_left = position, position % 2 == order[0]
            each.fingerprint = fingerprint(each.page.content, each.a_left)
            each.save()
        clicks = [
            {"type": "click", "page": n, "id": f"c{n}", "slot": n, "value": 1, "at": 1} for n in range(4)
        ]
        assert client.post(evaluator.path + "save", json.dumps(clicks), "application/json").status_code == 204
        sent.append(
            [
                re.sub(r'"now": \d+', "", client.get(evaluator.path + rest).text)
                for rest in ("", "pages/0", "ending")
            ]
        )
    assert re.search(r"worda p.*worda t", sent[0][0])
    assert sent[0] == sent[1]


def test_a_ranking_looks_like_any_comparison_and_a_later_round_like_the_first(client, db):
    def sent(evaluator, first):
        page = client.post(f"{evaluator.path}pages/{first}").text + client.get(evaluator.path).text
        return re.sub(r'"(fingerprint|now)": "?\w+|\b[a-lw]\d\b', "", page)

    *five, late = distinct_lists(6, 4)
    of_two, of_five = started(opened(*five[:2])), started(ranking := opened(*five))
    assert sent(of_two, 0) == sent(of_five, 0)
    adding.prepare(ranking, new_output(late, "latecomer"), wait=True)
    adding.open_round(ranking)
    client.post(f"{of_five.path}pages/4")
    assert sent(of_five, 0) == sent(started(opened(*distinct_lists(2, 8))), 0)


def test_a_check_is_not_sent_before_the_pages_around_it(client, db):
    (evaluator,) = evaluators.invite(opened(*distinct_lists(2, 60), checks=20), 1)
    evaluators.start(evaluator)
    sent = {
        page["position"]
        for n in range(80)
        for page in client.get(f"{evaluator.path}pages/{n}").json()["pages"]
    }
    assert sent == set(range(len(sent)))
    assert len(sent) < evaluator.assignments.count()
