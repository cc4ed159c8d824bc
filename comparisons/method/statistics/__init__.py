"""From clicks to a result: tally, verdict and ranking."""
