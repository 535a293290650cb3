#!/usr/bin/env python
"""Django's command line. An installed copy offers the same as `clauz3 manage`."""

import sys

from clauz3site.boot import manage

if __name__ == "__main__":
    manage(sys.argv[1:])
