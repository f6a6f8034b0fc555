"""Each endpoint, command and library call, at a usual size and at ten times it."""
