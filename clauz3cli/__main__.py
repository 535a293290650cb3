import sys

from clauz3cli.main import main

sys.exit(main())
