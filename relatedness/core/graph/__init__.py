"""Terms, their names and their links: adjacency, shortest paths, overlaps and walks."""
