"""The router's own questions and remarks."""
