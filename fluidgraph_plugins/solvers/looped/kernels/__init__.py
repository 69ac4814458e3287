"""The compiled part of the looped solver. It solves `WIDTH` cases at once, one in each lane of a vector.

Every operation is lane by lane, so a case's answer does not depend on its neighbours in the batch.
"""
