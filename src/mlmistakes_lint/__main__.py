import os
import sys

if __name__ == "__main__":
    # `python -m` searches the working folder first, where the checked code could shadow our imports.
    if sys.path and sys.path[0] == os.getcwd():
        del sys.path[0]

    from mlmistakes_lint.cli import main

    main(prog_name="mlmistakes-lint")
