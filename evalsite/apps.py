"""Joining the parts of the site when Django starts."""

from typing import Any

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "evalsite"

    def ready(self) -> None:
        """Register both apps' job handlers, and have waiting jobs announced through Celery."""
        import classifier_study.tasks  # noqa: F401
        import comparisons.tasks  # noqa: F401
        from evalsite.workspace import jobs

        jobs.workers_wanted.connect(_publish)


def _publish(count: int, **unused: Any) -> None:
    from evalsite.server.celery import publish  # Only now, since most processes never need Celery.

    publish(count)
