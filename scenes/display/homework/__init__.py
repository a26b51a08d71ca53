"""Shows a student's answers and the dialogs around them. It is imported only when there is something to answer."""
