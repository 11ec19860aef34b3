"""The places where customers write besides kefu's own pages, and how staff hear of them."""
