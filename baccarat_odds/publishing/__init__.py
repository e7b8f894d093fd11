"""Documents made of many results: the published tables and the math report."""
