import csv
import json

import pytest
from django.core.management import call_command

from classifier_study.method.design.judgments import Judgment
from classifier_study.method.report import figures
from evalsite.core.errors import InputError
from tests.classifier_study.made_up import office_mail
from tests.classifier_study.studies import TOPICS, files
from tests.stack import Stack


def arguments(folder, *more, **content):
    given = ["study", "--authority", "senior", "--simulations", "3", *more]
    for role, file in files(**content).items():
        (folder / file.name).write_bytes(file.read())
        given += [f"--{role}", str(folder / file.name)]
    return given


def test_a_study_writes_its_files_with_no_server_or_database(tmp_path):
    site = Stack(tmp_path)
    done = site.run(*arguments(tmp_path, "--out", "out"))
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert done.stdout.startswith(summary["answer"])
    assert summary["topics"] == 2
    assert " ".join(summary["means"]) == "self cross conservative liberal union intersection agreed"
    assert " ".join(summary["means"]["cross"]) == "max_f1 f1 auc depth"
    assert (
        (tmp_path / "out" / "margins.csv")
        .read_text("utf-8-sig")
        .startswith("topic,training,doc_id,fold,margin\n")
    )
    assert not any(file.stat().st_size for file in site.data.glob("*.sqlite3"))


def test_the_plan_can_be_seen_without_running(tmp_path, capsys):
    call_command(*arguments(tmp_path, "--plan", "--leave-out", "junior"))
    assert capsys.readouterr().out.splitlines()[1].startswith("audit,")


def only_relevant(judgment):
    return judgment if judgment.label == "1" else None


def coded_1_and_2(judgment):
    return judgment._replace(label=judgment.label.replace("0", "2"))


def split_work(judgment):
    return None if judgment.assessor == ("junior", "contractor")[int(judgment.doc_id[-1]) % 2] else judgment


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        (only_relevant, ["--unjudged-irrelevant"]),
        (coded_1_and_2, ["--relevant", "1"]),
        (split_work, ["--design", "pairwise"]),
    ],
)
def test_a_choice_with_no_safe_default_names_the_option_that_makes_it(tmp_path, capsys, change, remedy):
    judgments = list(filter(None, map(change, office_mail(*TOPICS)[1])))
    with pytest.raises(InputError, match=f"Pass {remedy[0]}"):
        call_command(*arguments(tmp_path, "--out", str(tmp_path / "out"), judgments=judgments))
    assert not (tmp_path / "out").exists()
    call_command(*arguments(tmp_path, "--plan", *remedy, judgments=judgments))
    assert "Topics that qualify: 2 of 2" in capsys.readouterr().err


def test_a_crowd_with_classes_is_studied_with_vectors_and_its_list_comes_back(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(figures, "pictures", lambda key, report, results, formats: [b""] * len(formats))
    documents, judgments = office_mail("audit")
    crowd = [
        Judgment(
            "all",
            doc_id,
            name if name == "senior" else f"worker{name[0]}{n % 75}",
            ["other", "audit"][int(label)],
        )
        for n, (_, doc_id, name, label) in enumerate(judgments)
        if name != "senior" or doc_id[-1] != "0"
    ]
    given = arguments(tmp_path, "--workers", "1", "--classes-as-topics", judgments=crowd)
    with pytest.raises(InputError, match=r"151 assessors.*Pass --merge"):
        call_command(*given, "--plan")
    given += ["--merge", "crowd=worker*"]
    (tmp_path / "v.csv").write_text(
        "".join(f"{it},{len(text)},{text.count('e')}\n" for it, text in documents.items())
    )
    prices = ["--label-price", "senior=3", "crowd=1", "--review-price", "1", "--collection-size", "900"]
    call_command(
        *given, *prices, "--vectors", str(tmp_path / "v.csv"), "--classifier", "logistic", "--out", tmp_path
    )
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["topics"], set(summary["variant"]["means"])) == (2, {"self", "cross"})
    assert "crowd" in (tmp_path / "costs.csv").read_text()

    listed = tmp_path / "recheck.csv"
    listed.write_text(listed.read_text().replace(",crowd,", ",senior,", 5))
    capsys.readouterr()
    call_command(*given, "--judgments", str(listed), "--plan")
    plan = csv.DictReader(capsys.readouterr().out.splitlines())
    assert sum(int(row["documents"]) for row in plan) == 2 * summary_documents(tmp_path) + 5


def summary_documents(folder):
    return int(next(csv.DictReader((folder / "topics.csv").read_text("utf-8-sig").splitlines()))["documents"])


def test_a_file_that_is_both_has_its_columns_named_once(tmp_path, capsys):
    rows = "".join(f"r{n},Words about {n},{n % 2},{n % 3 % 2},{n % 5}\n" for n in range(40))
    (tmp_path / "both.csv").write_text(f"ref,Texte,ann,bo,stars\n{rows}")
    columns = ["--column", "doc_id=ref", "--column", "text=Texte", "--ignore-column", "stars"]
    call_command("study", "--judgments", str(tmp_path / "both.csv"), "--authority", "ann", "--plan", *columns)
    assert capsys.readouterr().out.splitlines()[1].split(",")[2:5] == ["40", "20", "1"]
