class GraphreError(ValueError):
    """Bad input or a bad setup. The message says what is wrong, where, and what to do."""
