"""Benchmarks: `reader` reads human judgements, `benchmark` compares systems with them, and gives `runs`."""
