"""Reading points, saving scenes, and exporting figures and numbers."""
