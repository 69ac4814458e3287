"""What a number measures. Every number in the model is in SI units."""

from enum import Enum

GRAVITY = 9.80665


class Dimension(Enum):
    """Powers of metre, kilogram and second."""

    NONE = (0, 0, 0)
    LENGTH = (1, 0, 0)
    AREA = (2, 0, 0)
    VOLUME = (3, 0, 0)
    TIME = (0, 0, 1)
    RATE = (0, 0, -1)
    RATE_PER_LENGTH = (-1, 0, -1)
    VELOCITY = (1, 0, -1)
    FLOW = (3, 0, -1)
    PRESSURE = (-1, 1, -2)
    POWER = (2, 1, -3)
    DENSITY = (-3, 1, 0)
    VISCOSITY = (-1, 1, -1)
    KINEMATIC_VISCOSITY = (2, 0, -1)
    RESISTANCE = (-7, 1, 0)
