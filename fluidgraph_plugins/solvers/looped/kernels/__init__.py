"""The compiled part of the looped solver. It solves `WIDTH` cases at once, one in each lane of a vector.

A batch is loaded (`loading`), solved (`newton`) and observed (`judging`): once by `instants`, and step after step by
`time_loop`. Every operation is lane by lane, so a case's answer does not depend on its neighbours in the batch.
"""
