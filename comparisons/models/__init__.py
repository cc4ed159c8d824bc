"""What is stored about a comparison."""

from comparisons.models.comparison import KINDS, Addition, Comparison, Output, Page, System
from comparisons.models.context import Context, Corpus
from comparisons.models.judging import Judge, JudgedPage
from comparisons.models.rounds import Round
from comparisons.models.running import MAX_EVALUATORS
from comparisons.models.voting import Assignment, Click, Evaluator, now_ms

__all__ = [
    "KINDS",
    "MAX_EVALUATORS",
    "Addition",
    "Assignment",
    "Click",
    "Comparison",
    "Context",
    "Corpus",
    "Evaluator",
    "Judge",
    "JudgedPage",
    "Output",
    "Page",
    "Round",
    "System",
    "now_ms",
]
