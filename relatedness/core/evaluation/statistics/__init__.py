"""Intervals, paired tests and error analysis. `analysis` works out all that a run keeps."""
