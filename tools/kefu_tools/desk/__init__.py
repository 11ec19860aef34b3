"""What staff decide on tickets. Each subject's `tickets.py` says which decisions its tickets take."""
