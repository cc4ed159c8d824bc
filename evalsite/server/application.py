"""Django as a WSGI application. Only our own web server may run it, since no other makes SQLite's checkpoints."""

from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

from evalsite.server.proxy import at_public_url

application: WSGIApplication = WSGIHandler()
if settings.PUBLIC_URL:
    application = at_public_url(application, settings.PUBLIC_URL)

# Load the views now, once for all the processes that fork from this one.
reverse("dashboard")
