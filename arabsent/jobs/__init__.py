"""What each command does, as a function that Python can call too."""
