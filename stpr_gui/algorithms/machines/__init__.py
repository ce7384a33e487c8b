"""Kernel forms of the linear learners. The SVM has a folder of its own."""
