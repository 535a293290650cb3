"""Evaluates a Python program on all of its paths at once.

The modules here model Python's values and operations. They import neither `library` nor
`evaluator`. Where they must call a function of the program's, they use `Machine.call`.
"""
