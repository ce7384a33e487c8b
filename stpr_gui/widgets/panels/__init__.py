"""The controls around the plots. Each shows a part of the session, and edits it."""
