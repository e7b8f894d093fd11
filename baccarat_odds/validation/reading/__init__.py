"""From a file as a simulator wrote it to arrays of evidence. Nothing here blames anyone."""
