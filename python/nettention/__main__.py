"""The `nettention` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line of this process, and returns its exit status."""
    # The command handles Ctrl-C itself; Python's handler would add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
