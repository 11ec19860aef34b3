"""The weather and the web."""
