"""What is read and written: scenarios, lessons, CSV and figures."""
