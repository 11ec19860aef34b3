"""A WooCommerce shop, over its REST API."""
