"""Cleaning, copies, sentences and terms. Plain Python."""
