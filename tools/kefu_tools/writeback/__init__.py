"""Writing to a connected shop: cancellations, addresses, payments and notes."""
