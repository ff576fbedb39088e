"""What entries say, and how two of them relate: the same, reworded, or at odds."""
