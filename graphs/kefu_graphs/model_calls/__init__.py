"""What each model call was sent, and what it wrote, for traces."""
