"""The entity linker: finding the mentions in a text, and the article that each means."""
