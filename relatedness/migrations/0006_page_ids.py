"""What the wiki calls each article. A constant default rewrites no row."""

from django.db import migrations

ADD = """
ALTER TABLE relatedness_term
    ADD page_id bigint NOT NULL DEFAULT 0,
    ADD wikidata integer NOT NULL DEFAULT 0,
    ADD description text NOT NULL DEFAULT ''
"""

DROP = "ALTER TABLE relatedness_term DROP page_id, DROP wikidata, DROP description"


class Migration(migrations.Migration):
    dependencies = [("relatedness", "0005_source_of_scores")]

    operations = [migrations.RunSQL(ADD, DROP)]
