"""Settings come from the environment. docs/deployment.md lists them."""

import os
import re
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF, UNSAFE_INLINE
from django.http.request import split_domain_port

from relatedness.core import limits
from relatedness.core.config import home
from relatedness.core.errors import Refusal
from wikirel_site.folders import private_folder, secret_key
from wikirel_site.services import postgres, redis

env = environ.Env()


def number(name: str, default: int) -> int:
    if not (text := os.environ.get(name) or str(default)).isdecimal():
        raise Refusal(f"{name} must be a whole number.")
    return int(text)


# A wheel holds the templates and static files inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = env.bool("WIKIREL_DEBUG", False)
SECRET_KEY = os.environ.get("WIKIREL_SECRET_KEY") or secret_key()
ROOT_URLCONF = "wikirel_site.urls"
TIME_ZONE = env.str("WIKIREL_TIME_ZONE", "UTC")
USE_I18N = False

DUMPS_FOLDER = Path(env.str("WIKIREL_DUMPS", "") or home() / "dumps")
DUMP_MIRROR = env.str("WIKIREL_DUMP_MIRROR", "") or "https://dumps.wikimedia.org"

INSTALLED_APPS = [
    "relatedness",
    "django.contrib.admin.apps.SimpleAdminConfig",  # urls.py loads the admin, so commands need not.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "ninja",
]

MIDDLEWARE = [
    "relatedness.middleware.clean_headers",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "relatedness.middleware.RefusalMiddleware",
    "relatedness.views.chosen_wiki.remember_choice",
    "relatedness.throttle.take_turns",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Static files are served from where they lie, so there is nothing to collect.
STATIC_URL = "/static/"
STATICFILES_DIRS = [
    ASSETS / "static",
    ("plotly", Path(find_spec("plotly").origin).parent / "package_data"),  # type: ignore[arg-type, union-attr]
]
WHITENOISE_USE_FINDERS = True

# PostgreSQL and Redis

DATABASE_URL = os.environ.get("DATABASE_URL") or postgres.url()
if not DATABASE_URL.startswith(("postgres://", "postgresql://")):
    raise Refusal("DATABASE_URL must name a PostgreSQL database, as in postgresql://user:password@host/name.")
DATABASES = {"default": env.db_url_config(DATABASE_URL)}
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 15)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = env.str("REDIS_URL", "") or redis.url()

# Jobs

WORKER_PROCESSES = {
    "ingestion": number("WIKIREL_INGESTION_PROCESSES", 1),
    "benchmarks": number("WIKIREL_BENCHMARK_PROCESSES", 2),
}
CELERY_BROKER_URL = CELERY_RESULT_BACKEND = re.sub("^unix:", "redis+socket:", REDIS_URL)
CELERY_ACCEPT_CONTENT = ["json"]
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_DEFAULT_QUEUE = "benchmarks"
CELERY_WORKER_DISABLE_PREFETCH = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# Web server

WEB_PROCESSES = number("WIKIREL_WEB_PROCESSES", min(os.cpu_count() or 1, 4))
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * limits.MB
FILE_UPLOAD_TEMP_DIR = private_folder("uploading")
RATE_LIMIT = number("WIKIREL_RATE_LIMIT", 600)

# Access

SITE_URL = env.str("WIKIREL_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("WIKIREL_HOSTS", default=[])]
if SITE_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(SITE_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

HTTPS = SITE_URL.startswith("https:")
PROXIES = number("WIKIREL_PROXIES", 1 if HTTPS else 0)
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["UserAttributeSimilarity", "MinimumLength", "CommonPassword"]
]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_CALLABLE = "relatedness.views.accounts.signing_in.locked_out"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "style-src": [SELF, UNSAFE_INLINE],  # plotly styles its charts inline.
        "img-src": [SELF, "data:", "blob:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}},
}
