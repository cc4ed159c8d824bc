"""LibSVM's linear C-SVC, for many labellings of the same documents at once. See docs/solver.md."""

from classifier_study.method.svm.solver import ConvergenceError, Features, margins, warm_up

__all__ = ["ConvergenceError", "Features", "margins", "warm_up"]
