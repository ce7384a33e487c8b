"""The plots: drawing Pictures on the screen, and turning the pointer into edits."""
