"""From the tables to brief.json, brief.html and the terminal."""
