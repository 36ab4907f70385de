"""What code reads in a text: its words, figures, days and units. A reading is evidence, and replaces nothing."""
