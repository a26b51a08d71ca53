"""A student's work on a sheet or on a published lesson. It is imported only when there is something to answer."""
