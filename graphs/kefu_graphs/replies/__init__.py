"""What may reach the customer, and how it is put together."""
