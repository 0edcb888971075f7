"""Whole tasks over files: what each command does, for Python to call."""
