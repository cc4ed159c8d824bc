import json

import pytest

from comparisons.models import Comparison
from evalsite.workspace.models import Upload
from tests.comparisons import voting
from tests.comparisons.api.test_comparisons import NEW, at, file
from tests.comparisons.views.drafting import FRUIT_C, SKETCH_A, SKETCH_B, by_system

THREE = {"x": voting.FRUIT_A, "y": voting.FRUIT_B, "z": FRUIT_C}


def send(method, path, **fields):
    return method(path, fields, format="multipart").json()


@pytest.mark.parametrize("way", ["letters", "files", "column"])
def test_a_ranking_is_made_from_lettered_files_from_a_list_of_files_or_from_one_table(api, way):
    files = [file(f"{name}.csv", lists) for name, lists in THREE.items()]
    given = {
        "letters": dict(zip(["files_a", "files_b", "files_c"], files, strict=True)),
        "files": {"files": files},
        "column": {"files": by_system(THREE)},
    }[way]
    strata = file("strata.csv", b"headword,stratum\napple,food\nleek,food\noak,tree\n")
    made = send(api.post, NEW, kind="thesaurus", strata=strata, rules=json.dumps({"sample_size": 2}), **given)
    assert made["systems"] == ["x", "y", "z"]
    setup = api.get(f"{NEW}{made['id']}/setup/").json()
    assert [(pair["a"], pair["b"], pair["pages"]) for pair in setup["preview"]["pairs"]] == [
        (0, 1, 2),
        (0, 2, 2),
        (1, 2, 2),
    ]
    assert (len(setup["outputs"]), setup["strata"], setup["workload"]["pages"]) == (3, "strata.csv", 2)
    last = api.get(f"{NEW}{made['id']}/setup/pages/").json()["results"][-1]
    assert (last["headword"], last["systems"], last["stratum"]) == ("oak", [1, 2], "tree")


def test_a_draft_is_mended(api, researcher):
    draft = voting.draft(owner=researcher)
    wrong = send(api.post, at(draft, "setup/systems/"), files=file("c.csv", ["a term"]))
    assert not wrong["ready"]
    part = file("c.csv", {"oak": FRUIT_C["oak"], "apple": FRUIT_C["apple"]})
    assert send(api.put, at(draft, "setup/systems/c/"), files=part, name="third")["preview"]["pages"] == 6
    more = file("more.csv", {"leek": FRUIT_C["leek"]})
    assert send(api.post, at(draft, "setup/c/files/"), files=more)["preview"]["pages"] == 9
    assert api.delete(at(draft, "setup/systems/a/")).status_code == 204
    assert api.put(at(draft, "setup/kind/"), {"kind": "sketch"}).json()["output_a"]["kind"] == "sketch"
    assert (api.get(at(draft)).json()["systems"], Upload.objects.count()) == (["beta", "third"], 2)


def test_a_system_is_prepared_paired_and_added(api, researcher):
    comparison = voting.opened(SKETCH_A, SKETCH_B, owner=researcher)
    path, third = at(comparison, "next-round/"), {"buy": {"object": ["q", "r"], "how": ["f"]}}
    assert (
        "no system “nobody”"
        in send(api.put, path, files=file("c.csv", third), against="nobody")["error"]["message"]
    )
    assert send(api.put, path, files=file("c.csv", third), against="Beta")["against"] == "beta"
    pairing = api.patch(path, {"pairs": {"manner": "how"}}).json()["preview"]["account"]["pairing"]
    assert [each["further"] for each in pairing if each["b"] == "manner"] == [["how"]]
    assert api.get(at(comparison, "setup/")).json()["preview"]["pages"] == 1
    assert api.post(path + "open/").json() == {"id": comparison.pk, "round": 2, "pages": 1}
    assert api.post(path + "open/").status_code == 400
    assert Comparison.objects.get().system_names == ("alpha", "beta", "c")


def test_a_prepared_system_can_be_discarded_and_a_draft_takes_none(api, researcher):
    comparison = voting.opened(owner=researcher)
    send(api.put, at(comparison, "next-round/"), files=file("c.csv", FRUIT_C))
    assert api.delete(at(comparison, "next-round/")).status_code == 204
    assert (api.get(at(comparison, "next-round/")).json()["name"], Upload.objects.count()) == (None, 2)
    refused = send(api.put, at(voting.draft(owner=researcher), "next-round/"), files=file("c.csv", FRUIT_C))
    assert "still a draft" in refused["error"]["message"]
