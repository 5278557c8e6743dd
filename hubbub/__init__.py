"""Hubbub turns posts, comments or news articles into a brief."""
