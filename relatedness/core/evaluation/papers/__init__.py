"""The experiments of the two papers, and their results beside the published ones."""
