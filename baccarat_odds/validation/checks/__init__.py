"""The checks. Each takes evidence a block at a time, and gives findings at the end."""
