"""Every setting, read from the environment. docs/deployment.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any

from evalsite import environment
from evalsite.accounts import provider
from evalsite.core import limits
from evalsite.core.private_files import private_file

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DEMO = os.environ.get("EVALSITE_DEMO") == "true"
DATA_DIR = environment.data_folder(demo=DEMO)
FILES_DIR = DATA_DIR / "files"
SECRET_KEY = (DATA_DIR / "secret-key").read_text()
DEBUG = False

# Numba refuses to run when the package's own folder is read-only and it has nowhere else to write.
os.environ.setdefault("NUMBA_CACHE_DIR", str(DATA_DIR / "cache"))

_public = environment.public_url()
PUBLIC_URL = _public.geturl()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PUBLIC_URL else []
FORCE_SCRIPT_NAME = _public.path or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = _public.path or "/"
if DEMO:
    SESSION_COOKIE_NAME = "evalsite-demo-session"
elif FORCE_SCRIPT_NAME:
    # Another Django site at the root of the same host would use the usual names.
    SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "evalsite-session", "evalsite-csrf"

SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# These two would have us force https on every subdomain of a domain that we may only be a guest on.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SECURE_REFERRER_POLICY = "strict-origin"
CSRF_FAILURE_VIEW = "evalsite.server.failures.csrf_failure"

_SQLITE_PRAGMAS = [
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # On macOS, a plain sync leaves the data in the drive's cache.
    "secure_delete=ON",
    "wal_autocheckpoint=0",  # See workspace/database/journal.py.
    "journal_size_limit=64000000",
]
_database: dict[str, Any] = (None if DEMO else environment.postgresql()) or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": private_file(DATA_DIR / "evalsite.sqlite3"),
    "OPTIONS": {
        "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in _SQLITE_PRAGMAS),
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    },
}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = "" if DEMO else environment.redis_url()
OIDC = None if DEMO else provider.from_environment()

INSTALLED_APPS = [
    "evalsite",
    "evalsite.workspace",
    "evalsite.accounts",
    "evalsite.api",
    "comparisons",
    "classifier_study",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "knox",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "evalsite.server.middleware.CompressPages",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "evalsite.api.gateway.gateway",
    "evalsite.server.middleware.RaiseFailure",
    "evalsite.server.middleware.LimitBodies",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "evalsite.urls"
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "dashboard"
LOGOUT_REDIRECT_URL = "accounts:login"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

# Failures count against one name at one address, so one person's typing never shuts out a classroom.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "evalsite.workspace.templatetags.workspace",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "evalsite.workspace.rendering.FormRenderer"

STATIC_URL = f"{_public.path}/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

SECURE_CSP = {
    "default-src": ["'none'"],
    "script-src": ["'self'"],
    "style-src": ["'self'"],
    "img-src": ["'self'", "data:"],
    "connect-src": ["'self'"],
    "form-action": ["'self'"],
    "base-uri": ["'none'"],
    "frame-ancestors": ["'none'"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"class": "evalsite.server.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "axes": {"level": "ERROR"},
        "django": {"handlers": [], "level": "ERROR"},
        "django.server": {"handlers": [], "level": "ERROR", "propagate": True},
    },
}

DATA_UPLOAD_MAX_NUMBER_FILES = limits.ZIP_FILES
FILE_UPLOAD_HANDLERS = ["evalsite.workspace.uploads.spooling.SpooledUploadHandler"]

USE_I18N = False
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["evalsite.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["evalsite.workspace.api.transport.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["evalsite.workspace.api.transport.JsonRenderer"],
    "DEFAULT_PAGINATION_CLASS": "evalsite.workspace.api.transport.Paging",
    "DEFAULT_SCHEMA_CLASS": "evalsite.workspace.api.schema.Schema",
    "EXCEPTION_HANDLER": "evalsite.workspace.api.errors.handle",
}
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer"}
SPECTACULAR_SETTINGS = {
    "TITLE": "evalsite",
    "VERSION": "1",
    "DESCRIPTION": "Blind comparisons and assessor studies. Every request needs an API token.",
    "OAS_VERSION": "3.1.0",
    "SERVERS": [{"url": PUBLIC_URL or "/"}],
    "SECURITY": [{"token": []}],
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    "AUTHENTICATION_WHITELIST": [],  # The scheme above is the only one, so none is worked out from the views.
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay where they are used, since many fields that share a name differ in them.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
}
