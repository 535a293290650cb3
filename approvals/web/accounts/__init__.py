"""Signing in, and a person's own account. Built on django-allauth."""
