"""How runtimes grow with the size: bounds, and the order that fits."""
