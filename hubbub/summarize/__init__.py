"""What the brief says about a set of texts, one module a method."""
