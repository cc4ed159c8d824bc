"""From texts to vectors (Webber and Pickens, section 3.3)."""
