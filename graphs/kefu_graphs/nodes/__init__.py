"""What each node of the loop does. `kefu_graphs.graph` joins them."""
