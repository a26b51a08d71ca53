"""Sets a sheet as homework, and reads, checks and marks what students hand in."""
