"""Ready-made functions: `core` for joining calls together, and `camera` for live streams."""
