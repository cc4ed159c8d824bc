"""A made-up file in each layout. All hold the same documents, or the same judgments."""

import gzip
import json

from tests.evalsite.core.reading.files import by_columns, ods, xlsx, zipped

DOCUMENTS = {
    "007": 'The river rose, and "burst" its banks.',
    "NA": "A café opened on the square.",
    "d3": '"Rain" is forecast; bring a coat.',
}
LABELS = {"ann": [1, 0, 1], "bo": [1, 0, 0]}
ROWS = [
    (doc_id, name, label)
    for name, own in LABELS.items()
    for doc_id, label in zip(DOCUMENTS, own, strict=True)
]
WIDE = list(zip(DOCUMENTS, *LABELS.values(), strict=True))
WORDS = {1: "Included", 0: "Excluded"}


def lines(pattern, rows, header=""):
    return header + "".join(pattern.format(*row) + "\n" for row in rows)


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def per_assessor(name, pattern, header=""):
    return zipped(
        {name.format(who): lines(pattern, [r for r in ROWS if r[1] == who], header) for who in LABELS}
    )


def label_studio_task(number, doc_id, *labels):
    annotations = [
        {
            "completed_by": {"id": 1, "email": name},
            "result": [{"from_name": "q", "value": {"choices": [str(label)]}}],
        }
        for name, label in zip(LABELS, labels, strict=True)
    ]
    annotations.append({"completed_by": 3, "was_cancelled": True, "result": annotations[0]["result"]})
    return {"id": number, "data": {"doc_id": doc_id, "text": DOCUMENTS[doc_id]}, "annotations": annotations}


QUOTED = [(doc_id, quoted(text)) for doc_id, text in DOCUMENTS.items()]

BOTH = {
    "wide.csv": lines(
        "{0},{3},2019,{1},{2}", [(*row, quoted(DOCUMENTS[row[0]])) for row in WIDE], "id,text,year,ann,bo\n"
    ),
    "long.jsonl": json_lines(
        {"doc_id": d, "text": DOCUMENTS[d], "assessor": a, "label": n} for d, a, n in ROWS
    ),
    "by-columns.json": json.dumps(
        by_columns(["doc_id", *LABELS, "text"], [(*row, DOCUMENTS[row[0]]) for row in WIDE])
    ),
    "doccano.zip": zipped(
        {
            f"{who}.jsonl": json_lines(
                {"id": number, "text": text, "doc_id": doc_id, "label": [str(n) for n in own[number:][:1]]}
                for number, (doc_id, text) in enumerate(DOCUMENTS.items())
            )
            for who, own in {"admin": [], **LABELS}.items()
        }
    ),
    "label-studio.json": json.dumps([label_studio_task(number, *row) for number, row in enumerate(WIDE)]),
    "label-studio.csv": lines(
        "4{2},{1},{0},12.5,{2},{3}",
        [(*row, quoted(DOCUMENTS[row[0]])) for row in ROWS],
        "annotation_id,annotator,id,lead_time,choice,text\n",
    ),
    "rayyan.csv": lines(
        "{0},2019,{1},{2}",
        [
            (
                d,
                quoted(DOCUMENTS[d]),
                quoted(f' RAYYAN-INCLUSION: {{"ann"=>"{WORDS[a]}", "bo"=>"{WORDS[b]}"}} | x'),
            )
            for d, a, b in WIDE
        ],
        "key,year,abstract,notes\n",
    ),
}

DOCUMENT_FILES = {
    "plain.csv": lines("{0},{1}", QUOTED, "doc_id,text\n"),
    "headerless.csv": lines("{0},{1}", QUOTED),
    "quoted.tsv": lines("{0}\t{1}", QUOTED, "DocNo\tBody\n"),
    "unquoted.tsv": lines("{0}\t{1}", DOCUMENTS.items(), "docid\tcontents\n"),
    "headerless.tsv": lines("{0}\t{1}", DOCUMENTS.items()),
    "headerless.txt": lines("{0}\t{1}", DOCUMENTS.items()),
    "titled.txt": lines("{0}\t{1}", QUOTED, "Our texts\n\n"),
    "semicolons.txt": lines("{0};{1}", QUOTED),
    "titled-semicolons.txt": lines("{0};{1}", QUOTED, "Our texts;\n\n"),
    "headerless-quoted.tsv": lines("{0}\t{1}", QUOTED),
    "plain.xlsx": xlsx(
        texts=[["Our texts"], [], ["ID", "Abstract"], *DOCUMENTS.items()], notes=[["Made up"]]
    ),
    "plain.ods": ods([["doc_id", "text"], *DOCUMENTS.items()]),
    "beir.jsonl": json_lines(
        {"_id": d, "title": "", "text": t, "metadata": {}} for d, t in DOCUMENTS.items()
    ),
    "anserini.jsonl.gz": gzip.compress(
        json_lines({"id": d, "contents": t} for d, t in DOCUMENTS.items()).encode()
    ),
    "records.json": json.dumps([{"docno": d, "body": t} for d, t in DOCUMENTS.items()], indent=1),
    "by-id.json": json.dumps(DOCUMENTS),
    "ap880212": lines(
        "<DOC>\n<DOCNO> {0} </DOCNO>\n<FILEID>A&B</FILEID>\n<TEXT>\n<P>{1}</P>\n</TEXT>\n</DOC>",
        DOCUMENTS.items(),
    ),
    "texts.zip": zipped({f"texts/{doc_id}.txt": f"{text}\n" for doc_id, text in DOCUMENTS.items()}),
    **BOTH,
}

JUDGMENT_FILES = {
    "long.csv": lines("9,{0},{1},{2}", ROWS, "topic,doc_id,assessor,label\n"),
    "long-spaces.txt": lines("9 {0} {1} {2}", ROWS, "qid docno judge rel\n"),
    "no-topic.tsv": lines("{0}\t{1}\t{2}.0", ROWS, "Document\tAnnotator\tRelevance\n"),
    "long.xlsx": xlsx(a=[["topic", "doc_id", "assessor", "label"], *([9, *row] for row in ROWS)]),
    "sheet-an-assessor.xlsx": xlsx(
        **{who: [["topic", "doc", "grade"], *([9, d, n] for d, a, n in ROWS if a == who)] for who in LABELS}
    ),
    "beir.zip": per_assessor("{}.tsv", "9\t{0}\t{2}", "query-id\tcorpus-id\tscore\n"),
    "qrels.zip": per_assessor("{}.qrels", "9 0 {0} {2}"),
    "qrels-untidy.zip": per_assessor("{}.txt", "  9\tQ0  {0}\t{2} \r", "# by hand, in 2020\n"),
    "qrels-titled.zip": per_assessor("{}.txt", "9 0 {0} {2}", "Relevance judgments, round two\n"),
    "qrels-tabs.zip": per_assessor("{}.tsv", "9\t0\t{0}\t{2}"),
    "qrels-commas.zip": per_assessor("{}.csv", "9,0,{0},{2}"),
    "qrels-by-topic.zip": zipped(
        {
            f"{who}.json": json.dumps({"9": dict(zip(DOCUMENTS, own, strict=True))})
            for who, own in LABELS.items()
        }
    ),
    "wide-no-text.csv": lines("9;{0};{1};{2}", WIDE, "topic;doc_id;ann;bo\n") + ";Total;2;1\n",
    "wide.xlsx": xlsx(a=[["Screening"], ["id", "ann", "bo"], *WIDE, ["Total", 2, 1]]),
    **BOTH,
}
