"""From users' files to rows of posts. Plain Python."""
