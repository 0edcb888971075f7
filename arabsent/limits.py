"""The stated limits on input. Each lies well above real use; docs/limits.md gives the reasons."""

MAX_TEXT_CHARACTERS = 2_000_000
MAX_CLASSES = 200
# The pieces of a pasted blob would outnumber, and outweigh, those of all the real words.
MAX_LEARNT_LETTERS = 200
MAX_MODEL_BYTES = 4 * 1024**3

# On files, as docs/files.md lists them.
MAX_LINE_BYTES = 32 * 1024**2
MAX_JSON_VALUE_CHARACTERS = 200_000_000
MAX_JSON_KEYS = 2_000
MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_SHEET_CELLS = 60_000_000
