"""What is learnt from prose: the vocabulary, and vectors of words and articles."""
