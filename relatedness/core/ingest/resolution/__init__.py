"""Joining the scanned segments of a dump into one record."""
