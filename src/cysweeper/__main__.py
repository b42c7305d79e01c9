"""``python -m cysweeper``."""

import sys

from cysweeper._cli import main

if __name__ == "__main__":
    sys.exit(main())
