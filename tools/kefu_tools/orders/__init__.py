"""Reading a customer's orders, parcels and refunds."""
