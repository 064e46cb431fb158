"""Every use of a value, read from the code itself: what a fix must have seen before it is offered.

A walk sees one program, and leaves out what does not matter to its findings. So this reads the text of all
the files that can reach a value, and raises `Unseen` wherever it cannot tell that it has found every use.
"""
