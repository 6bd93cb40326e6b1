"""From dump files to a build."""
