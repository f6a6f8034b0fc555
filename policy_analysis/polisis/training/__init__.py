"""Rebuilds the classifier from a corpus in the OPP-115 layout. Needs the `train` extra."""
