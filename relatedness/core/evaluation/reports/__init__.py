"""Runs as a leaderboard, LaTeX tables, a figure and CSV."""
