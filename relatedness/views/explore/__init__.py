"""The pages that ask a wiki questions: two terms, one term, a matrix, two texts, links and topics."""
