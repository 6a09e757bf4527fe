"""Starts the command line, and keeps the garbage collector from slowing its start and its end."""

import gc


def main() -> None:
    gc.disable()  # imports leave no garbage
    from tempqa.cli.main import main as run

    gc.freeze()
    gc.enable()
    try:
        run()
    finally:
        gc.freeze()  # or Python would search every object for cycles as it exits


if __name__ == "__main__":
    main()
