"""The web application, with everything loaded that the first request would otherwise wait for."""

import gc

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from relatedness.warmup import warm_up
from wikirel_site.services import set_up_django

# Web threads keep their connections. Workers do not, since their locks go with theirs.
settings.DATABASES["default"].update(CONN_MAX_AGE=60, CONN_HEALTH_CHECKS=True)

set_up_django()
application = get_wsgi_application()
reverse("healthz")  # Imports every view.
warm_up()
gc.freeze()  # So that no request pauses while all of that is searched for garbage.
