"""The worker processes and their tasks. A task is a function that takes the worker's `Engines` first.

Processes, because the rules hold the interpreter's lock, and because a task that hangs or crashes can be ended alone.
"""
