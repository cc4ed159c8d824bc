"""Concordance lines, which show an evaluator how an item is used."""
