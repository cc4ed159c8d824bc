"""Giving a model the blind pages, and taking its votes back."""
