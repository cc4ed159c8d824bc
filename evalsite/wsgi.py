"""The WSGI application."""

import os
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from evalsite.server.proxy import at_public_url

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")

application: WSGIApplication = get_wsgi_application()
if settings.PUBLIC_URL:
    application = at_public_url(application, settings.PUBLIC_URL)

# Load the views now, once for all the processes that fork from this one.
reverse("dashboard")
