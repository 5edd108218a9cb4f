"""`python -m kg2text`."""

from kg2text.cli import main

if __name__ == "__main__":
    main()
