"""The stated limits on files. Each lies well above real use; docs/files.md lists them."""

MAX_LINE_BYTES = 32 * 1024**2
MAX_JSON_VALUE_CHARACTERS = 200_000_000
MAX_JSON_KEYS = 2_000
MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_SHEET_CELLS = 60_000_000
