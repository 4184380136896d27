"""R's syntax."""
