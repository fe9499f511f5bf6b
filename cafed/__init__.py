"""The site: settings, URLs, the Celery app, the `cafed` command and the demo."""
