"""The operations that a reader takes on trust, as she takes `np.sort`.

Each has a contract of one sentence, and is tested against a plain loop. Every speed trick, and all
that differs on cupy, is here. No formula or rule of an algorithm is: a kernel is handed those.
"""
