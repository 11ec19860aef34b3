"""After-sales writes: refunds, cancellations and new addresses."""
