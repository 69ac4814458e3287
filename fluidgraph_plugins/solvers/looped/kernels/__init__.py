"""The compiled part of the looped solver. It solves `WIDTH` cases at once, one in each lane of a vector.

A batch is set up (`initialisation`), solved (`newton`) and judged (`judging`): once by `instants`, and at each time
step by `time_loop`. Every operation is lane by lane, so a case's answer does not depend on its neighbours in the batch.
"""
