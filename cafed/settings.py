"""Settings come from the environment; docs/deployment.md lists them. With none set, this is the embedded setup."""

from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.conf import global_settings
from django.utils.csp import CSP

from cafed.data_folder import data_folder, secret_key

env = environ.Env()

DATA_DIR = data_folder()
SECRET_KEY = env.str("CAFED_SECRET_KEY", "") or secret_key(DATA_DIR)
DEBUG = env.bool("CAFED_DEBUG", False)

SITE_URL = env.str("CAFED_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, urlsplit(SITE_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]  # Health checks do not come through the proxy.
    # Browsers' preload lists take only sites that promise a year, so the default commits nobody for good.
    SECURE_HSTS_SECONDS = env.int("CAFED_HSTS_DAYS", 30) * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
PROXIES = int(env.str("CAFED_PROXIES", "") or bool(SITE_URL))

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL") | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
    # Compiling a query, or spreading it over all cores, takes more from the annotators than it saves.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault(
        "options", "-c jit=off -c max_parallel_workers_per_gather=0"
    )
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "cafed.sqlite3",
            "CONN_MAX_AGE": None,
            # Writers queue for the lock when they begin, instead of failing when they first write.
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL"},
            "TEST": {"NAME": DATA_DIR / "test.sqlite3"},
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "")

# `annotations` starts these and may not import them, so the site names them.
WORKER_TASK = "scoring.policy.acting.apply_policy"
RUN_TASK = "cafed.runs.refresh"
WAKE_WORKERS = "cafed.celery.wake" if REDIS_URL else ""

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_tables2",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "frontend",
    "annotations",
    "scoring",
    "crowdtruth",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotations.pages.refusals.RefusalMiddleware",
    "crowdtruth.platforms.participants.ParticipantMiddleware",
]
ROOT_URLCONF = "cafed.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "frontend.templatetags.parts",
            ],
        },
    }
]
DJANGO_TABLES2_TEMPLATE = "parts/table.html"

AUTH_USER_MODEL = "annotations.User"
AUTHENTICATION_BACKENDS = ["annotations.sessions.Backend"]
SESSION_ENGINE = "annotations.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
PASSWORD_RESET_TIMEOUT = 24 * 3600
JOINS_PER_HOUR = env.int("CAFED_JOINS_PER_HOUR", 2000)

if SENDS_MAIL := bool(env.str("EMAIL_URL", "")):
    smtp = env.email_url("EMAIL_URL")
    mailer = {
        "host": smtp["EMAIL_HOST"],
        "port": smtp["EMAIL_PORT"],
        "username": smtp["EMAIL_HOST_USER"],
        "password": smtp["EMAIL_HOST_PASSWORD"],
        "use_tls": smtp.get("EMAIL_USE_TLS"),
        "use_ssl": smtp.get("EMAIL_USE_SSL"),
        "timeout": 10,
    }
    MAILERS = {"default": {"BACKEND": "django.core.mail.backends.smtp.EmailBackend", "OPTIONS": mailer}}
DEFAULT_FROM_EMAIL = env.str("CAFED_MAIL_FROM", "") or f"cafed@{urlsplit(SITE_URL).hostname or 'localhost'}"

OIDC_ISSUER = env.str("CAFED_OIDC_ISSUER", "")
OIDC_CLIENT_ID = OIDC_ISSUER and env.str("CAFED_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = OIDC_ISSUER and env.str("CAFED_OIDC_CLIENT_SECRET")
OIDC_NAME = OIDC_ISSUER and (env.str("CAFED_OIDC_NAME", "") or urlsplit(OIDC_ISSUER).hostname)

SECURE_CSP: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

TIME_ZONE = "UTC"
USE_I18N = False
DATETIME_FORMAT = "Y-m-d H:i"

STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = r"-[0-9A-Z]{8}\.js$"

MEDIA_ROOT = DATA_DIR / "media"
if S3_BUCKET := env.str("CAFED_S3_BUCKET", ""):
    # The address of the service and the keys come from the AWS_ variables, which boto3 reads.
    STORAGES = global_settings.STORAGES | {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": S3_BUCKET}}
    }
FILE_UPLOAD_TEMP_DIR = Path(DATA_DIR, "incoming")
FILE_UPLOAD_TEMP_DIR.mkdir(exist_ok=True)
MAX_UPLOAD_BYTES = env.int("CAFED_MAX_UPLOAD_MB", 8192) * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000

FETCH_ALLOWED_NETWORKS = env.list("CAFED_FETCH_ALLOW", default=[])
SPACY_MODEL = env.str("CAFED_SPACY_MODEL", "en_core_web_sm")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotations.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["annotations.api.plumbing.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "annotations.api.plumbing.JSONParser",
        "rest_framework.parsers.MultiPartParser",
        "rest_framework.parsers.FormParser",
    ],
    "DEFAULT_FILTER_BACKENDS": ["annotations.api.plumbing.FilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "annotations.api.plumbing.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotations.api.plumbing.explain_error",
    "NUM_PROXIES": PROXIES,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "CAFED API",
    "DESCRIPTION": "Everything the pages do. Make a token on your account page and send it as a bearer token.",
    "VERSION": version("cafed"),
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": r"/api/v1(/projects/\{project_id\})?",
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_SETTINGS": {"docExpansion": "none", "deepLinking": True, "filter": True, "tagsSorter": "alpha"},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "ENUM_NAME_OVERRIDES": {
        "Role": "annotations.models.Role",
        "Standing": "annotations.models.Standing",
        "JobState": "annotations.models.Job.State",
        "TaskState": "annotations.models.Task.State",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
