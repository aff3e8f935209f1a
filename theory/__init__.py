"""What is true: exact, slow, and close to the definitions. Angles are in units of π."""
