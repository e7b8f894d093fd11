"""The exact engine: walk the coups once, then weigh them for any shoe. It knows no bet."""
