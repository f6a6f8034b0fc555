"""Rebuilds the network's weights from the labels. Needs the `train` extra."""
