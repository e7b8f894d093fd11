"""The questions that users ask, each with the result that answers it."""
