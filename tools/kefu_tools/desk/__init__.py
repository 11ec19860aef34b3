"""What the customer is told when staff close a hand-off."""
