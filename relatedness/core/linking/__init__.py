"""From what people write to the articles that they mean."""
