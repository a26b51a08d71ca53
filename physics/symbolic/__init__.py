"""From typed text to terms, and from terms to generated code. It knows no mechanics."""
