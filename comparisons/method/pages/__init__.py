"""From outputs to what evaluators see: align, diff, blind and deal (Kovář, sections 3 to 5)."""
