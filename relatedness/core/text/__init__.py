"""Normalising, tokenising and lemmas, for dumps and queries alike."""
