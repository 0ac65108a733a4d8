"""What is particular to the markup of one site generator. `table.py` lists all of it."""
