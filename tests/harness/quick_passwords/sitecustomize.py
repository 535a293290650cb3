"""Makes password hashing cheap in the services that tests start.

Python runs this at start-up in any process that has this folder on PYTHONPATH. Otherwise each
sign-in, and each account that the demo makes, takes about a second.
"""

import sys

if {"up", "setup", "web"} & set(sys.orig_argv):  # no other process needs it, or Django's import
    from django.contrib.auth.hashers import PBKDF2PasswordHasher

    PBKDF2PasswordHasher.iterations = 1
