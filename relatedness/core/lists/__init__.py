"""Operations on a whole list of terms or texts: matrices, ranking, vectors, near-duplicates and clusters."""
