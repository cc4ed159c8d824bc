"""Files to a study's documents and judgments. A file that holds both gives the same ids to each."""

from classifier_study.readers.columns import DOCUMENT_ROLES, JUDGMENT_ROLES, REPEATABLE_ROLES
from classifier_study.readers.documents import read_documents
from classifier_study.readers.judgments import read_judgments

__all__ = ["DOCUMENT_ROLES", "JUDGMENT_ROLES", "REPEATABLE_ROLES", "read_documents", "read_judgments"]
