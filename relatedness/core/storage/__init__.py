"""Builds on the disk: their manifests, their components, and the store of wikis."""
