"""A made-up file in each layout, and what it should be read as."""

import gzip
import json
import pprint

from comparisons.readers import read_outputs
from tests.evalsite.core.reading.files import by_columns, ods, xlsx, zipped

TERMS = {("", ""): ["wind turbine", "rotor", "l'éolienne"]}
PHONE = {("phone", ""): ["radio", "laptop", "télé"]}
THESAURUS = {**PHONE, ("tea", ""): ["coffee", "cocoa", "milk"]}
SKETCH = {("buy", "object"): ["car", "-ing", "n't"], ("buy", "subject"): ["investor", "firm"]}

FRAME = '"corpus","demo/one"\r\n"subcorpus","-"\r\n'
XLSX_FRAME = [["method name: wsketch"], ["corpus: demo/one"], ["subcorpus: -"]]
XML = (
    "<?xml version='1.0' encoding='UTF-8' ?>\n<export><header><corpus>demo/one</corpus></header>\n{}</export>"
)

TERM_ROWS = [("wind turbine", 9.5, 1200), ("rotor", 7.25, 30), ("l'éolienne", 3.5, 45)]
PAIR_ROWS = [
    (headword, item, score)
    for (headword, _), items in THESAURUS.items()
    for item, score in zip(items, (0.5, 0.25, 0.125), strict=True)
]
SKETCH_ROWS = [
    ("buy", relation, item, 9.5 - rank, 40 + rank)
    for (_, relation), items in SKETCH.items()
    for rank, item in enumerate(items)
]


def lines(pattern, rows, header=""):
    return header + "".join(pattern.format(*row, rank=rank) + "\n" for rank, row in enumerate(rows, 1))


def by_relation(opening, item, closing=""):
    return "".join(
        opening.format(relation) + lines(item, [row for row in SKETCH_ROWS if row[1] == relation]) + closing
        for _, relation in SKETCH
    )


def by_headword(convert):
    return {word: convert([row[1:] for row in PAIR_ROWS if row[0] == word]) for word, _ in THESAURUS}


def joined(pattern, between, opening):
    rows = by_headword(lambda pairs: between.join(pattern.format(*pair) for pair in pairs))
    return lines(opening + "{1}", rows.items())


def words(rows):
    return [
        {"word": item, "score": score, "count": count, "cm": f"buy {item}"} for *_, item, score, count in rows
    ]


PLAIN_SKETCH = lines("{0},{1},{2},{3},{4}", SKETCH_ROWS, "headword,relation,item,score,frequency\n")
SKETCH_RESPONSE = {
    "lemma": "buy",
    "lpos": "-v",
    "request": {"username": "secret-account", "api_key": "secret-key"},
    "Gramrels": [
        {"name": "object", "score": 4.5, "Words": words(SKETCH_ROWS[:3])},
        {
            "name": "usage patterns",
            "score": "",
            "Words": [{"name": "passive", "word": "passive", "Words": []}],
        },
        {"name": "subject", "score": 2.5, "Words": words(SKETCH_ROWS[3:])},
    ],
}

SKETCHES = {
    "plain.csv": PLAIN_SKETCH,
    "plain.csv.gz": gzip.compress(PLAIN_SKETCH.encode()),
    "plain.zip": zipped({"a/plain.csv": PLAIN_SKETCH, "__MACOSX/a/._plain.csv": "\0\5", "a/.DS_Store": "\0"}),
    "plain.xlsx": xlsx(
        a=[[], [None, "Lemma", "Gramrel", "Collocate"], *([None, *r[:3]] for r in SKETCH_ROWS)]
    ),
    "titled.xlsx": xlsx(
        a=[["Results"], [None, "Lemma", "Gramrel", "Item"], *([None, *r[:3]] for r in SKETCH_ROWS)]
    ),
    "plain.ods": ods([["headword", "relation", "item"], *(row[:3] for row in SKETCH_ROWS)]),
    "usual-names.tsv": lines("{0}\t{1}\t{2}\t{3}", SKETCH_ROWS, "Target word\tGramRel\tCollocate\tlogDice\n"),
    "headerless.tsv": lines("{0}\t{1}\t{2}\t{3}", SKETCH_ROWS),
    "merged-cells.csv": "headword,relation,item\nbuy,object,car\n,,-ing\n,,n't\n,subject,investor\n,,firm\n",
    "records.jsonl": lines('{{"headword": "{0}", "relation": "{1}", "item": "{2}"}}', SKETCH_ROWS),
    "nested.json": json.dumps({"buy": {relation: items for (_, relation), items in SKETCH.items()}}),
    "engine.xml": XML.format(
        '<wordsketch><keyword pos="-v">buy</keyword>\n'
        + by_relation('<gramrel name="{}">', '<coll hits="{4}" score="{3}">{2}</coll>', "</gramrel>")
        + "</wordsketch>"
    ),
    "engine-unstructured.xml": XML.format(
        "<wordsketch><keyword>buy</keyword>"
        + lines('<coll gramrel="{1}" score="{3}">{2}</coll>', sorted(SKETCH_ROWS, key=lambda row: -row[3]))
        + "</wordsketch>"
    ),
    "engine-old.xml": "<wordsketch><keyword>buy</keyword>"
    + by_relation("<gramrel><grname>{}</grname>", '<collo hits="{4}">{2}</collo>', "</gramrel>")
    + "</wordsketch>",
    "engine.json": json.dumps(SKETCH_RESPONSE),
    "engine.csv": '"A note on this export"\r\n'
    + FRAME
    + '"Keyword","Gramrel","Collocate","Freq","Score"\r\n'
    + by_relation('"buy","{}","",99,1.5\r\n', '"","","{2}",{4},{3}').replace("'", "''"),
    "engine-groups.csv": FRAME
    + "Keyword,Gramrel,Collocate,Freq,Score\n"
    + by_relation("buy,{},,9,1.5\n", ",,{2},{4},{3}", "buy,usage patterns,,9,\n,,in passive,5,0.5\n"),
    "old/buy.csv": FRAME + by_relation('"{}","",99,1.5\r\n', '"","{2}",{4},{3}').replace("'", "''"),
    "old-padded/buy.csv": FRAME + by_relation('"","{}","",99,1.5\r\n', '"","","{2}",{4},{3}'),
    "old-compact/buy.csv": FRAME + by_relation('"{}",99,1.5\r\n', '"","","{2}",{4},{3}'),
    "engine.xlsx": xlsx(
        wsketch=[
            *XLSX_FRAME,
            ["Keyword", "Gramrel", "Collocate", "Freq", "Score"],
            ["buy", "object", None, 99, 1.5],
            *([None, None, item, 40, 9.5] for item in ("car", " -ing", "n't")),
            ["buy", "subject", None, 99, 1.5],
            *([None, None, item, 40, 9.5] for item in ("investor", "firm")),
        ]
    ),
}

THESAURI = {
    "plain.csv": lines("{0},{1},{2}", PAIR_ROWS, "word,similar word,similarity\n"),
    "pandas.csv": lines("{rank},{0},{1},{2}", PAIR_ROWS, ",0,1,2\n"),
    "r.txt": lines('"{rank}"\t"{0}"\t"{1}"\t{2}', PAIR_ROWS, '"word"\t"neighbor"\t"sim"\n'),
    "byblo.sims": lines("{0}\t{1}\t{2}", PAIR_ROWS),
    "byblo-unsorted.sims": lines("{0}\t{1}\t{2}", sorted(PAIR_ROWS, key=lambda row: row[2])),
    "pairs.tsv": lines("{0}\t{1}", PAIR_ROWS),
    "spaces.txt": lines("{0} {1} {2}", PAIR_ROWS),
    "neighbours.tsv": joined("{0}", "\t", "{0}\t"),
    "neighbours-scored.tsv": joined("{0}\t{1}", "\t", "{0}\t"),
    "neighbours-scored.txt": joined("{0} {1}", " ", "{0} "),
    "neighbours-colons.tsv": joined("{0}:{1}", "\t", "{0}\t"),
    "neighbours-spaced-colons.txt": joined("{0}:{1}", " ", "{0}\t"),
    "neighbours-in-one-cell.tsv": joined("{0}", ", ", "{0}\t"),
    "neighbours-prose.txt": joined("{0}", ", ", "{0}: "),
    "neighbours-numbered.csv": "word,neighbour 1,neighbour 2,neighbour 3\n" + joined("{0}", ",", "{0},"),
    "neighbours-quoted.csv": "word,neighbours\n" + joined("{0}", ", ", '{0},"').replace("\n", '"\n'),
    "neighbours-beside-notes.csv": "note;neighbours;word\nok;radio, laptop, télé;phone\nok;coffee, cocoa, milk;tea\n",
    "word-pairs-by-pandas.csv": lines("{rank},{0},{1},{2}", PAIR_ROWS, ",word1,word2,sim\n"),
    "neighbours-by-number.csv": "word,1,2,3\n" + joined("{0}", ",", "{0},"),
    "neighbours-after-a-dash.txt": joined("{0}", ", ", "{0} - "),
    "neighbours-with-counts.tsv": joined("{0}:{1}", "\t", "{0}\t")
    .replace(":0.", ":9")
    .replace("9125", "9")
    .replace("95", "999"),
    "neighbours-in-chinese-commas.tsv": joined("{0}", "、", "{0}\t"),
    "printed-by-numpy.csv": "word,neighbours\n" + joined("'{0}'", " ", "{0},[").replace("\n", "]\n"),
    "printed-by-r.tsv": "word\tneighbours\n" + joined('"{0}"', ", ", "{0}\tc(").replace("\n", ")\n"),
    "folders.zip": zipped({f"{word}/near.txt": "\n".join(items) for (word, _), items in THESAURUS.items()}),
    "word-pairs.csv": lines("{0},{1},{2}", PAIR_ROWS, "word1,word2,sim\n"),
    "neighbours-after-a-count.tsv": joined("{0}", "\t", "{0}\t70\t"),
    "neighbours-after-a-tag.tsv": joined("{0}", "\t", "{0}\tNOUN\t"),
    "list-after-a-count.tsv": joined("{0}", ", ", "{0}\t70\t"),
    "printed.tsv": lines("{0}\t{1}", by_headword(list).items()),
    "printed.txt": lines("{0} {1}", by_headword(list).items(), "Nearest words\n\n"),
    "printed-unquoted.csv": lines("{0},{1}", by_headword(list).items()),
    "printed-dicts.txt": lines("{0}: {1}", by_headword(dict).items()),
    "printed-words.xlsx": xlsx(
        a=[("word", "similar"), *by_headword(lambda pairs: str([word for word, _ in pairs])).items()]
    ),
    "by-columns.json": json.dumps(by_columns(["word", "neighbour", "score"], PAIR_ROWS)),
    "column-lists.json": json.dumps(
        dict(zip(["headword", "item", "sim"], zip(*PAIR_ROWS, strict=True), strict=True))
    ),
    "gensim.json": json.dumps(by_headword(list)),
    "scores-by-word.json": json.dumps(by_headword(dict), sort_keys=True),
    "words.json": json.dumps(by_headword(lambda pairs: [word for word, _ in pairs])),
    "records-by-word.json": json.dumps(
        by_headword(lambda pairs: [{"word": w, "score": s} for w, s in pairs])
    ),
    "word-a-line.jsonl": "\n".join(
        json.dumps({"word": w, "neighbors": n}) for w, n in by_headword(list).items()
    ),
    "lists.zip": zipped({f"{word}.txt": "\n".join(items) for (word, _), items in THESAURUS.items()}),
    "sheets.xlsx": xlsx(**by_headword(lambda pairs: [("neighbour", "score"), *pairs])),
}

PHONES = {
    "engine.csv": FRAME + '"phone",0,"-n"\r\n' + lines('"{1}",{2},77', PAIR_ROWS[:3]),
    "engine/phone.xlsx": xlsx(
        thes=[
            *XLSX_FRAME,
            ["Input lemma", "Thesaurus result", "Score", "Freq"],
            *([item, item, score, 77] for _, item, score in PAIR_ROWS[:3]),
        ]
    ),
    "engine.xml": XML.format(
        '<thesaurus><keyword pos="-n">phone</keyword>'
        + lines('<item score="{2}" freq="77">{1}</item>', PAIR_ROWS[:3])
        + "</thesaurus>"
    ),
    "engine.json": json.dumps(
        {"lemma": "phone", "Words": [{"word": item, "score": s, "freq": 7} for _, item, s in PAIR_ROWS[:3]]}
    ),
    "phone.csv": lines("{1},{2}", PAIR_ROWS[:3], "neighbour,score\n"),
}

TERM_LISTS = {
    "one-a-line.txt": lines("{0}", TERM_ROWS),
    "headed.csv": lines("{0}", TERM_ROWS, "Term\n"),
    "plain.csv": lines("{0},{1},{2}", TERM_ROWS, "term,score,frequency\n"),
    "term-number.tsv": lines("{0}\t{1}", TERM_ROWS),
    "number-term.csv": lines("{2},{0}", TERM_ROWS),
    "term-number.txt": lines("{0} {1}", TERM_ROWS),
    "term-decimal-comma.txt": lines("{0} {1}", TERM_ROWS).replace(".", ","),
    "term-colon-number.txt": lines("{0}: {1}", TERM_ROWS),
    "term-dash-count.txt": lines("{0} - {2}", TERM_ROWS),
    "term-score-in-brackets.txt": lines("{0} ({1})", TERM_ROWS),
    "printed-pairs.txt": "".join(f"{row[:2]}\n" for row in TERM_ROWS),
    "term-count-in-brackets.txt": lines("{0} ({2})", TERM_ROWS),
    "term-colon-count.txt": lines("{0}:{2}", TERM_ROWS),
    "pprinted.txt": pprint.pformat([row[:2] for row in TERM_ROWS], width=30),
    "printed-list.txt": str([row[:2] for row in TERM_ROWS]),
    "with-printed-variants.csv": lines("{0},{2},\"['a', 'b']\"", TERM_ROWS, "term,freq,variants\n"),
    "by-columns.json": json.dumps(by_columns(["term", "score", "freq"], TERM_ROWS)),
    "split.json": json.dumps({"columns": ["term", "score", "freq"], "index": [2, 0, 1], "data": TERM_ROWS}),
    "engine-with-remarks.csv": "corpus,demo/one,Remarks\nsubcorpus,-,\n" + lines("{0},{2},", TERM_ROWS),
    "quanteda.csv": lines('"{rank}","{0}",{2},2,{1}', TERM_ROWS, '"","collocation","count","length","z"\n'),
    "uniq.txt": lines("{2:>7} {0}", TERM_ROWS),
    "numbered.txt": lines("{rank}. {0}", TERM_ROWS),
    "russian-header.csv": lines("{0};{1}", TERM_ROWS, "Термин;Вес\n").replace(".", ","),
    "engine.csv": FRAME
    + '"Item","Frequency (focus)","Frequency (reference)","Relative frequency (focus)","Score"\r\n'
    + lines('"{0}",{2},5,0.5,{1}', TERM_ROWS).replace("'", "''"),
    "engine-old.csv": FRAME + lines('"{0}",{1},{2},5', TERM_ROWS, '"Item","Score","Freq","Ref freq"\r\n'),
    "engine-frequency.csv": FRAME
    + '"concordance size","9"\n"query","[]"\n'
    + lines('"{0}",{2},""', TERM_ROWS),
    "engine.xlsx": xlsx(keywords=[*XLSX_FRAME, ["Item", "Score", "Frequency (focus)"], *TERM_ROWS]),
    "engine.json": json.dumps(
        {
            "request": {"api_key": "secret-key"},
            "keywords": [{"item": term, "score": str(score), "frq1": n} for term, score, n in TERM_ROWS],
        }
    ),
    "engine.xml": XML.format(
        "<collocations>"
        + lines('<collocation><item>"{0}"</item><score>{1}</score></collocation>', TERM_ROWS)
        + "</collocations>"
    ),
    "termsuite.tsv": lines(
        "{rank}\tT\tn: key\tlemma {rank}\t{0}\t{1}\t{2}\n{rank}\tV[s]\tn: key\tother\tothers\t1.5\t2",
        TERM_ROWS,
        "#\ttype\tkey\tlemma\tpilot\tspec\tfreq\n",
    ),
    "termsuite-keys.tsv": lines("{rank}\tT\tnn: {0}\t{2}", TERM_ROWS, "#\ttype\tgkey\tf\n"),
    "termostat.txt": lines(
        "{0}\t{2}\t{1}\t{0}___{0}s\tNom Nom",
        TERM_ROWS,
        "Candidat de regroupement\tFréquence\tSpécificité\tVariantes orthographiques\tMatrice\n",
    ).encode("cp1252"),
    "termostat-english.txt": lines(
        "{0}\t{2}\t{1}\t{0}___{0}s\tCommon_Noun",
        TERM_ROWS,
        "Candidate (grouping variant)\tFrequency\tScore (Specificity)\tVariants\tPattern\n",
    ),
    "jate.json": json.dumps(
        [{"string": term, "score": s, "termInfo": {"variants": []}} for term, s, _ in TERM_ROWS]
    ),
    "antconc.csv": lines(
        "{0}\tN\tlemma\t{rank}\t{2}\t1\t{1}",
        TERM_ROWS,
        "Type\tPOS\tHeadword\tRank\tFreq_Tar\tRange_Tar\tKeyness (Likelihood)\n",
    ),
    "antconc-old.txt": lines("{rank}\t{2}\t{1}\t{0}", TERM_ROWS, "#Types Before Cut: 9\n#Search Hits: 0\n"),
    "antconc-signs.txt": lines("{rank}\t{2}\t+\t{1}\t0.01\t{0}", TERM_ROWS, "#Keyword Types: 9\n"),
    "pairs.json": json.dumps([row[:2] for row in TERM_ROWS]),
    "strings.json": json.dumps([row[0] for row in TERM_ROWS]),
    "tig.tbx": '<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd"><martif><text><body>'
    + lines(
        '<termEntry><langSet xml:lang="en"><tig><term>{0}</term></tig></langSet>'
        '<langSet xml:lang="de"><tig><term>Wort</term></tig></langSet></termEntry>',
        TERM_ROWS,
    )
    + "</body></text></martif>",
    "ntig.xml": '<martif xmlns="urn:demo">'
    + lines(
        "<termEntry><langSet><ntig><termGrp><term>{0}</term></termGrp></ntig></langSet></termEntry>",
        TERM_ROWS,
    )
    + "</martif>",
}

LAYOUTS = [
    (kind, name, content, expected)
    for kind, files, expected in (
        ("sketch", SKETCHES, SKETCH),
        ("thesaurus", THESAURI, THESAURUS),
        ("thesaurus", PHONES, PHONE),
        ("terms", TERM_LISTS, TERMS),
    )
    for name, content in files.items()
]

# Kind, name, content, the options that answer the question, and the lists.
ASKED = [
    (
        "sketch",
        "czech-header.csv",
        lines("{0};{1};{2};{3}", SKETCH_ROWS, "heslo;vztah;kolokát;skóre\n"),
        {"columns": {"headword": "heslo", "relation": "vztah", "item": "kolokát"}},
        SKETCH,
    ),
    (
        "sketch",
        "czech-header-no-numbers.csv",
        lines("{0};{1};{2}", SKETCH_ROWS, "heslo;vztah;kolokát\n"),
        {"answers": {"top": "title"}},
        SKETCH,
    ),
    (
        "thesaurus",
        "half-named.csv",
        lines("{0},{1},{2}", PAIR_ROWS, "word,voisin,score\n"),
        {"columns": {"headword": "word", "item": "voisin"}},
        THESAURUS,
    ),
    (
        "thesaurus",
        "half-named-reversed.csv",
        lines("{2},{1},{0}", PAIR_ROWS, "score,voisin,word\n"),
        {"columns": {"headword": "word", "item": "voisin"}},
        THESAURUS,
    ),
    (
        "thesaurus",
        "list-before-remarks.tsv",
        joined("{0}", "; ", "{0}\t").replace("\n", "\tchecked\n"),
        {"ignore": ["3"]},
        THESAURUS,
    ),
    (
        "thesaurus",
        "printed-by-pandas.csv",
        lines('{rank},{0},"{1}"', by_headword(list).items(), ",word,top10\n"),
        {"columns": {"headword": "word", "neighbours": "top10"}},
        THESAURUS,
    ),
    (
        "thesaurus",
        "headword-last.tsv",
        lines("{1}\t{2}\t{0}", PAIR_ROWS),
        {"columns": {"headword": "3", "item": "1"}},
        THESAURUS,
    ),
    (
        "thesaurus",
        "spaced-list.tsv",
        joined("{0}", " ", "{0}\t"),
        {"columns": {"headword": "1", "neighbours": "2"}},
        THESAURUS,
    ),
    (
        "thesaurus",
        "distances.json",
        json.dumps(by_headword(lambda pairs: {word: 1 - score for word, score in pairs})),
        {"answers": {"best": "lowest"}},
        THESAURUS,
    ),
    (
        "thesaurus",
        "numbered-in-french.csv",
        "mot,voisin 1,voisin 2,voisin 3\n" + joined("{0}", ",", "{0},"),
        {"columns": {"headword": "mot"}},
        THESAURUS,
    ),
    (
        "thesaurus",
        "two-lists.csv",
        "word;synonyms (a);synonyms (b)\n" + joined("{0}", ", ", "{0};").replace("\n", ";x, y\n"),
        {"ignore": ["synonyms (b)"]},
        THESAURUS,
    ),
    (
        "thesaurus",
        "contexts.csv",
        lines("{0},{1},{2}", PAIR_ROWS, "word,context,ppmi\n"),
        {"columns": {"headword": "word", "item": "context"}},
        THESAURUS,
    ),
    (
        "thesaurus",
        "scattered-with-two-scores.csv",
        lines(
            "{0},{1},{rank},{2},{2}",
            sorted(PAIR_ROWS, key=lambda row: -row[2]),
            "word,neighbour,freq,dice,MI\n",
        ),
        {"columns": {"score": "dice"}},
        THESAURUS,
    ),
    (
        "thesaurus",
        "falling-distance.csv",
        lines("{0},{1},{2}", PAIR_ROWS, "word,neighbour,distance\n"),
        {"answers": {"best": "highest"}},
        THESAURUS,
    ),
    (
        "sketch",
        "patterns.csv",
        lines("{0},{1},{2}", SKETCH_ROWS, "word,pattern,collocate\n"),
        {"columns": {"relation": "pattern"}},
        SKETCH,
    ),
    (
        "sketch",
        "lists-by-relation.csv",
        lines(
            "{0};{1};{2}",
            [(*key, ", ".join(own)) for key, own in SKETCH.items()],
            "headword;relation;collocates\n",
        ),
        {"columns": {"neighbours": "collocates"}},
        SKETCH,
    ),
    (
        "terms",
        "nltk-bigrams.txt",
        "".join(f"{tuple(term.split())}\n".replace(",)", ")") for term, *_ in TERM_ROWS),
        {"answers": {"lists": "phrases"}},
        TERMS,
    ),
    (
        "terms",
        "textrank.csv",
        lines("{0},{1}e-1", TERM_ROWS, "text,rank\n"),
        {"answers": {"best": "highest"}},
        TERMS,
    ),
    ("terms", "with-tags.tsv", lines("{0}\tNOUN\t{1}", TERM_ROWS), {"ignore": ["2"]}, TERMS),
    (
        "terms",
        "scores.json",
        json.dumps({term: score for term, score, _ in TERM_ROWS}, sort_keys=True),
        {"answers": {"best": "highest"}},
        TERMS,
    ),
    ("terms", "titled.txt", lines("{0}", TERM_ROWS, "My terms\n\n"), {"answers": {"top": "title"}}, TERMS),
    ("terms", "pandas-series.csv", lines("{0}", TERM_ROWS, "0\n"), {"answers": {"top": "title"}}, TERMS),
    (
        "terms",
        "no-gap.txt",
        lines("{0}", TERM_ROWS, "Terms of wind power\n"),
        {"answers": {"top": "title"}},
        TERMS,
    ),
    ("terms", "gap.txt", "wind turbine\n\nrotor\nl'éolienne\n", {"answers": {"top": "entries"}}, TERMS),
    (
        "terms",
        "own-lemma.csv",
        lines("{0},{0}s,{2}", TERM_ROWS, "word,term,freq\n"),
        {"columns": {"item": "word"}},
        TERMS,
    ),
    ("terms", "two-scores.tsv", lines("{0}\t{1}\t{1}", TERM_ROWS), {"ignore": ["3"]}, TERMS),
]


def read_output(paths, *arguments, **named):
    """The one output in some files, and the report."""
    outputs, report = read_outputs(paths, *arguments, **named)
    [output] = outputs.values()
    return output, report


def items(output):
    return {(ranked.headword, ranked.relation): ranked.items for ranked in output.lists}
