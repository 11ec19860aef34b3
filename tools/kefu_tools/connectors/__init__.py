"""Live shops. Each platform is one folder, written against the public `Shop` protocol."""
