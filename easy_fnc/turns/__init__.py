"""One turn: the loop, its receipt, its events and its saved form."""
