"""Taking a filled-in list to recheck as the authority's judgments."""

from dataclasses import replace

import numpy as np

from classifier_study.method.design.collection import Collection, in_order
from classifier_study.method.design.judgments import HOW_TO_FILL_IN
from classifier_study.method.design.labels import find_label, signs
from classifier_study.method.settings import Settings
from evalsite.core.errors import InputError


def add_rechecks(collection: Collection, settings: Settings) -> Collection:
    """Add the rows that bear the authority's name, in place of any label that the authority gave before.

    Any other row must still say what its stand-in said, so that no change is passed over unnoticed.
    """
    assessors = {name.casefold(): number for number, name in enumerate(collection.assessors)}
    if (authority := assessors.get(settings.authority.casefold())) is None:
        return collection  # The plan names the assessors to choose from.
    topics, documents = (
        {name: n for n, name in enumerate(it)} for it in (collection.topics, collection.doc_ids)
    )
    meaning = signs(collection.labels, settings).tolist()
    on_list = np.isin(collection.judgments[1], [documents.get(row[1], -1) for row in collection.rechecks])
    before = {(t, d, a): meaning[label] for t, d, a, label in collection.judgments[:, on_list].T.tolist()}
    checked: dict[tuple[int, int], int] = {}
    for topic, doc_id, assessor, written in collection.rechecks:
        row = f"The list to recheck has document {doc_id} in topic {topic}"
        case, judge = (topics.get(topic, -1), documents.get(doc_id, -1)), assessors.get(assessor.casefold())
        if judge is None:
            raise InputError(f"{row} by “{assessor}”, who is no assessor of this set-up. {HOW_TO_FILL_IN}")
        if min(case) < 0:
            raise InputError(
                f"{row}, but the study has no such document or topic. Check that it is unchanged."
            )
        label = collection.labels.index(find_label(written, collection.labels))
        if judge != authority and before.get((*case, judge), meaning[label]) != meaning[label]:
            raise InputError(f"{row} with a new label, but still by {assessor}. {HOW_TO_FILL_IN}")
        if judge == authority and meaning[checked.setdefault(case, label)] != meaning[label]:
            raise InputError(f"{row} twice, with different labels by {assessor}. Keep one.")
    if not checked:
        raise InputError(f"No row of the list to recheck is by {settings.authority}. {HOW_TO_FILL_IN}")
    cases = collection.judgments[0].astype(np.int64) * len(documents) + collection.judgments[1]
    again = np.isin(cases, [topic * len(documents) + document for topic, document in checked])
    kept = collection.judgments[:, ~(again & (collection.judgments[2] == authority))]
    added = np.array([(*case, authority, label) for case, label in checked.items()], np.int32).T
    return replace(collection, judgments=in_order(np.hstack([kept, added])))
