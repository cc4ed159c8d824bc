import csv

import pytest

from tests.comparisons.readers.layouts import read_output

# Path, kind, headwords, items, a headword, and how its first list starts.
ANSWERS = [
    ("paper-figures/buy-2008.csv", "sketch", 1, 10, "buy", ["ticket", "car", "house"]),
    ("paper-figures/buy-2013.csv", "sketch", 1, 10, "buy", ["viagra", "house", "ticket"]),
    ("paper-figures/phone-2008.csv", "thesaurus", 1, 10, "phone", ["telephone", "computer"]),
    ("paper-figures/phone-2013.csv", "thesaurus", 1, 10, "phone", ["device", "computer"]),
    ("sketch-engine-xml/jeff", "sketch", 40, 669, "Salmo", ["trutta", "salar", "gairdneri"]),
    ("sketch-engine-xml/web", "sketch", 40, 778, "Cladocera", ["Copepods"]),
    ("sketch-engine-json", "sketch", 2, 40, "oar", ["Mounts", "Vessels", "dory"]),
    ("sketch-engine-json/dodder.json", "sketch", 1, 5, "dodder", ["oak"]),
    (
        "sketch-engine-frames/wordlist_ententen20.xlsx",
        "terms",
        1,
        1000,
        "",
        ["vigilant", "kayaking", "stony"],
    ),
    ("sketch-engine-frames/savefreq_AranRusj.csv", "terms", 1, 166, "", ["учить язык", "учить уроки"]),
    ("termsuite/charcot_orig.tsv", "terms", 1, 500, "", ["maniaque", "somatiques", "aorte"]),
    ("termsuite/autres_orig.tsv", "terms", 1, 500, "", ["aorte", "vésicule", "morbide"]),
    ("jate/cvalue-Cordis.json", "terms", 1, 723, "", ["security", "system", "project"]),
    ("jate/TTF-IDF-Cordis.json", "terms", 1, 1300, "", ["security", "service", "space"]),
    ("termostat", "terms", 1, 2289, "", ["vencimiento", "meff", "fija", "salario nominal", "meff renta"]),
    ("antconc/keywords_14col.txt", "terms", 1, 19, "", ["witch", "hook", "sheep"]),
    ("antconc/keywords_old_layout.txt", "terms", 1, 200, "", ["la", "l", "les"]),
    ("antconc/Collocate_results_disease.txt", "sketch", 1, 10, "Collocate_results_disease", ["denomination"]),
    ("byblo/bnc-gramrels-fruit.sims.100nn", "thesaurus", 42, 1446, "apple", ["banana", "tomato", "orange"]),
    ("byblo/bnc-gramrels-fruit.sims", "thesaurus", 45, 1878, "eggplant", ["durian"]),
    ("french-thesaurus/setting-0.2.tsv", "thesaurus", 300, 3000, "eau", ["mairie", "hiver", "messe"]),
    ("french-thesaurus/setting-0.5.tsv", "thesaurus", 300, 3000, "eau", ["mort", "lumière", "attente"]),
]


@pytest.fixture
def read(shared_data):
    return lambda path, kind=None: read_output([shared_data / "outputs" / path], kind)[0]


@pytest.mark.parametrize(("path", "kind", "headwords", "size", "headword", "start"), ANSWERS)
def test_a_real_file_gives_its_right_answer(read, path, kind, headwords, size, headword, start):
    output = read(path)
    assert output == read(path, kind)
    assert output.kind == kind
    assert len({ranked.headword for ranked in output.lists}) == headwords
    assert sum(len(ranked.items) for ranked in output.lists) == size
    first = next(ranked for ranked in output.lists if ranked.headword == headword)
    assert first.items[: len(start)] == start


def test_sketch_engine_xml_keeps_relations_and_repeats(read):
    lists = read("sketch-engine-xml/jeff").lists
    assert sum(ranked.headword == "Salmo" for ranked in lists) == 2
    assert any(len(set(ranked.items)) < len(ranked.items) for ranked in lists if ranked.headword == "trout")


def test_sketch_engine_json_gives_part_of_speech_and_examples_but_no_groups(read):
    lists = read("sketch-engine-json/oar.json").lists
    assert {ranked.pos for ranked in lists} == {"verb"}
    assert not {"usage patterns", "prepositional phrases"} & {ranked.relation for ranked in lists}
    assert dict(zip(lists[0].items, lists[0].examples, strict=True))["boat"] == "boats oared"


def test_termsuite_shows_the_pilot_and_matches_on_the_lemma(read, shared_data):
    lines = (shared_data / "outputs/termsuite/charcot_orig.tsv").read_text(encoding="utf-8").splitlines()
    terms = [row for row in csv.DictReader(lines, delimiter="\t") if row["type"] == "T"]
    [ranked] = read("termsuite/charcot_orig.tsv").lists
    assert (ranked.items, ranked.lemmas) == ([row["pilot"] for row in terms], [row["lemma"] for row in terms])


def test_the_jate_pair_shares_27_of_its_top_50(read):
    [a], [b] = (read(f"jate/{name}-Cordis.json").lists for name in ("cvalue", "TTF-IDF"))
    assert len(set(a.items[:50]) & set(b.items[:50])) == 27


def test_termostat_is_decoded_as_windows_1252(read):
    assert "tasa de interés" in read("termostat").lists[0].items


def test_unsorted_byblo_is_ranked_by_score(read):
    assert all(
        ranked.scores == sorted(ranked.scores)[::-1] for ranked in read("byblo/bnc-gramrels-fruit.sims").lists
    )
