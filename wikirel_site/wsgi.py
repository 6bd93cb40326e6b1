"""The web application, with everything loaded that the first request would otherwise wait for."""

import gc
import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from gunicorn.http import message

from relatedness.core import limits
from relatedness.core.storage import library
from relatedness.warmup import prepare_to_serve
from wikirel_site.services import set_up_django

# Web threads keep their connections. Workers do not, since their locks go with theirs.
settings.DATABASES["default"].update(CONN_MAX_AGE=60, CONN_HEALTH_CHECKS=True)
# gunicorn otherwise takes either 8,190 bytes or any number.
message.MAX_REQUEST_LINE = limits.ADDRESS_BYTES

set_up_django()
application = get_wsgi_application()
reverse("healthz")  # Imports every view.
prepare_to_serve()
library.keep_releasing()
os.register_at_fork(after_in_child=library.keep_releasing)
gc.freeze()  # So that no request pauses while all of that is searched for garbage.
