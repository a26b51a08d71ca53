"""What carries a tab's messages, and advances the clock."""
