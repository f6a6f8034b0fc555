"""MiniLM's layers in PyTorch, and their export to int8 ONNX. Needs the `train` extra."""
