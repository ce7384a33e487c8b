"""Classifiers made of many weak ones."""
