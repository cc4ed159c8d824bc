"""Files to systems' outputs. Each format is a small mapping onto the plain columns."""

from comparisons.readers.columns import OUTPUT_ROLES, REPEATABLE_ROLES
from comparisons.readers.outputs import read_outputs
from comparisons.readers.plain import PLAIN_COLUMNS, plain_rows
from comparisons.readers.study_files import StudyFileError

__all__ = [
    "OUTPUT_ROLES",
    "PLAIN_COLUMNS",
    "REPEATABLE_ROLES",
    "StudyFileError",
    "plain_rows",
    "read_outputs",
]
