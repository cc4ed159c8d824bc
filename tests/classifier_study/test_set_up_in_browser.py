import numpy as np
from playwright.sync_api import expect

from classifier_study.models import Study
from tests.accessibility import assert_accessible
from tests.classifier_study.made_up import office_mail
from tests.classifier_study.studies import files


def chosen(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_a_crowds_draft_is_mended_merged_and_given_vectors(researcher_tab, tmp_path):
    tab, (documents, judgments) = researcher_tab, office_mail("audit")
    crowd = [
        it._replace(assessor=it.assessor if it.assessor == "senior" else f"worker{number % 150}")
        for number, it in enumerate(judgments)
    ]
    given = {role: chosen(file.name, file.read()) for role, file in files(judgments=crowd).items()}
    tab.goto("/studies/new/")
    tab.get_by_label("Judgments").set_input_files(given["judgments"])
    tab.get_by_role("button", name="Upload").click()
    expect(tab.get_by_role("alert")).to_contain_text("Add the documents")
    for file in (chosen("paper.pdf", b"%PDF-1.4"), given["documents"]):
        tab.get_by_label("Files of documents").set_input_files(file)
        tab.get_by_role("button", name="Add the documents").click()
        if file is not given["documents"]:
            expect(tab.get_by_text("it is a PDF")).to_be_visible()
            tab.wait_for_timeout(2000)

    tab.get_by_label("Authority", exact=True).select_option(index=1)
    expect(tab.get_by_text("merge a crowd into one")).to_be_visible()
    tab.get_by_label("Merge every name like").fill("worker*")
    tab.get_by_label("Merge every name like").blur()
    expect(tab.get_by_role("status")).to_have_text("1 of 1 topic qualifies.")
    assert_accessible(tab)

    np.savez(tmp_path / "vectors.npz", ids=list(documents), vectors=np.ones((len(documents), 3)))
    tab.get_by_text("Document vectors").click()
    tab.get_by_label("Files of vectors").set_input_files(tmp_path / "vectors.npz")
    tab.get_by_role("button", name="Add the vectors").click()
    expect(tab.get_by_text("240 vectors of 3 numbers")).to_be_visible()
    tab.get_by_role("button", name="Run the study").click()
    expect(tab.get_by_text("0 of 1 topic done")).to_be_visible()
    assert Study.objects.get().settings.members("crowd") == ("worker*",)
