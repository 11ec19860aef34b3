"""What the graph and any tool agree on: how a tool is declared, what it returns, and the errors."""
