"""A Shopify shop, over its Admin GraphQL API."""
