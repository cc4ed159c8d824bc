"""A language model as a stand-in for the evaluators: what it is shown, and how like them it votes."""
