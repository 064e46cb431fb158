"""Starts the program. It imports nothing before it can answer Ctrl-C."""

import os
import sys


def main() -> None:
    sys.stderr = sys.stderr or open(os.devnull, "w", errors="replace")  # noqa: SIM115 (None if closed)
    try:
        from mlmistakes_lint import cli

        cli.main(prog_name="mlmistakes-lint")
    except (KeyboardInterrupt, RuntimeError) as error:
        # Python 3.11 wraps what is raised while a class is being made.
        if not isinstance(error.__cause__ or error, KeyboardInterrupt):
            raise
        print("interrupted", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    # `python -m` searches the working folder first, where the checked code could shadow our imports.
    if sys.path and sys.path[0] == os.getcwd():
        del sys.path[0]
    main()
