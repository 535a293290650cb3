"""Which tools' answers each argument, and the run's output, may depend on.

This reads the program a second time, apart from the evaluator, which forgets too much to say where
a value came from. Here a value is only a set: its labels, and the objects and functions that it may
be. Every variable and object keeps all that was ever put in it, and the program is read again and
again until nothing new turns up. That finds too many flows, and never too few.

What is found holds between any two runs that both finish. A run's stopping, or its timing, can
still tell something.

    memory -> control -> functions -> library -> expressions -> statements -> report
"""
