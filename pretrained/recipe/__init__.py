"""The recipe that builds the shipped vectors, knowledge and models."""
