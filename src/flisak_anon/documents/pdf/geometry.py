"""Boxes on a rendered page. Units are its pixels, and y grows downwards."""

import math
from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    """An upright rectangle."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Iterable[tuple[float, float]]) -> "Box":
        """Return the smallest box that holds the points."""
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def union(cls, boxes: Iterable[Iterable[float]]) -> "Box":
        """Return the smallest box that holds the boxes."""
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def corners(self) -> list[tuple[float, float]]:
        left, top, right, bottom = self
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    @property
    def pixels(self) -> tuple[slice, slice]:
        """The rows and columns of an image that the box touches."""
        left, top, right, bottom = (max(edge, 0) for edge in self.rounded())
        return slice(top, bottom), slice(left, right)

    def rounded(self) -> tuple[int, int, int, int]:
        """Return the edges, moved outwards to whole pixels."""
        left, top, right, bottom = self
        return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)

    def grown(self, margin: float) -> "Box":
        left, top, right, bottom = self
        return Box(left - margin, top - margin, right + margin, bottom + margin)

    def scaled(self, factor: float) -> "Box":
        return Box(*(edge * factor for edge in self))

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def within(self, other: "Box") -> "Box":
        """Return the part that lies in `other`. It has no area if there is none."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def shared_width(self, other: "Box") -> float:
        """Return how far the boxes overlap from side to side; a gap between them is negative."""
        return min(self.right, other.right) - max(self.left, other.left)

    def turned(self, degrees: int) -> "Box":
        """Return the box around this one, once it is turned as `turn` turns a point."""
        return Box.around(turn(corner, degrees) for corner in self.corners) if degrees else self


def turn(point: tuple[float, float], degrees: int) -> tuple[float, float]:
    """Turn a point clockwise about the page's top left corner.

    Text that runs at an angle is measured on a page turned back by that angle, where it runs from
    left to right like any other. Turning by the angle gives its place on the real page.
    """
    if not degrees:
        return point
    x, y = point
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cosine - y * sine, x * sine + y * cosine
