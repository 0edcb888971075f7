"""`python -m arabsent` runs the command line."""

from arabsent.cli import main

if __name__ == "__main__":
    main(prog_name="arabsent")
