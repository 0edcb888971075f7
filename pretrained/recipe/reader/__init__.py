"""Training the reader behind the ready models. Only this package needs torch."""
