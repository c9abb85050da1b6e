"""Number formats and the pure functions over them. Nothing here knows of CTRL."""
