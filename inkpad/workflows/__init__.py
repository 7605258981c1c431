"""What people do with inkpad, as logic that needs no window."""
