"""Turns typed text into terms, and terms into generated code. This package knows no mechanics.

An expression goes through these stages:

    text/tokens.py     characters → tokens
    text/grammar.py    tokens → a tree of `Node`s
    term_builder.py    tree → a `Term`, with its dimension checked
    algebra/           derivatives and other changes of terms, and at last Python code that evaluates them
"""
