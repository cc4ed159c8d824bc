"""The experiments (Webber and Pickens, section 4), and those that we add."""
