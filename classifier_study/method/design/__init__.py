"""Which topics, assessors and documents a study uses (Webber and Pickens, section 3.2)."""
