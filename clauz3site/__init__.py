"""The Django project: settings, URLs, and the wiring of ASGI and Celery."""
