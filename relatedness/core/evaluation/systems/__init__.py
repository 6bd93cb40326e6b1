"""What scores a dataset: the measures, and users’ functions, vectors, encoders and files of scores."""
