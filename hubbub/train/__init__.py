"""`hubbub train NAME`: one module a model, each with a `main`."""
