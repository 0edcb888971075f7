"""The stated limits on input. Each lies well above real use; docs/limits.md gives the reasons."""

MAX_TEXT_CHARACTERS = 2_000_000
MAX_CLASSES = 200
MAX_MODEL_BYTES = 4 * 1024**3
