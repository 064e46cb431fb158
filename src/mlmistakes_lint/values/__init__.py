"""What the interpreter computes with: rows, columns, tables, marks and Python's own values."""
