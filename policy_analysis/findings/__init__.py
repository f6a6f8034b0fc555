"""What is derived from statements: segments, practices, parameters, icons, queries and scores."""
