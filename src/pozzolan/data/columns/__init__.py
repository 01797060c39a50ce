"""What a column is: its header, unit, role and values."""
