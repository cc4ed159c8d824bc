"""Training by cross-validation, and the measures (Webber and Pickens, sections 3.1 and 3.3)."""
