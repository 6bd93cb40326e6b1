"""Flat arrays that kernels read: ragged rows, strings, sparse rows and vectors."""
