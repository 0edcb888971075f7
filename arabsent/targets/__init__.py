"""Opinions on a target: each clause's subject and feeling, by the rules and a model together."""
