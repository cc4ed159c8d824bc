"""Files that are given as both the documents and the judgments."""

from dataclasses import replace

from classifier_study.readers.columns import DOCUMENT_ROLES, NAMES
from evalsite.core.reading.options import ReadOptions


def shared_options(documents: ReadOptions, judgments: ReadOptions) -> tuple[ReadOptions, ReadOptions]:
    """Return the options for each reading, so that columns are named only once and both find the same ids.

    What was said of the judgments comes first.
    """
    texts = documents.columns | {
        role: name for role, name in judgments.columns.items() if role in DOCUMENT_ROLES
    }
    used = [column for options in (documents, judgments) for _, column in options.column_pairs]
    no_ids = [column for column in documents.ignore if NAMES.has("doc_id", column)]
    others = [column for role, column in judgments.column_pairs if role not in DOCUMENT_ROLES]
    encoding = judgments.encoding or documents.encoding
    unused = [column for column in (*judgments.ignore, *no_ids) if column not in used]
    return (
        ReadOptions(
            encoding, texts, judgments.answers | documents.answers, [*documents.ignore, *unused, *others]
        ),
        replace(judgments, encoding=encoding, columns=judgments.columns | texts, ignore=unused),
    )
