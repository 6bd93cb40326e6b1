"""Why two terms are related, in the wiki's own sentences, links and categories."""
