"""`hubbub evaluate NAME`: one module a measurement, each with a `main`."""
