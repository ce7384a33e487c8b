"""Linear rules learned from points. Any of them can work behind a mapping."""
