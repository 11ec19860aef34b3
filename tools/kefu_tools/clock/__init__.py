"""The time and the calendar."""
