"""Small PNG and SVG files, quickly."""

import io
import re
from collections.abc import Iterable
from xml.etree import ElementTree

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from highbohn_sim.report.drawing.sheet import Spot

_SVG = "http://www.w3.org/2000/svg"
_FONTS = "DejaVu Sans, Verdana, sans-serif"  # the first two are about as wide
_NEEDLESS = re.compile(r"(font-family: [^;]*|text-anchor: start);? ?")
_LONG_NUMBER = re.compile(r"(\.\d\d)\d+")


def png_of(figure: Figure) -> bytes:
    """With a palette of the commonest colours, which is smaller and quicker to compress."""
    figure.canvas.draw()
    pixels = np.asarray(figure.canvas.buffer_rgba())  # type: ignore[attr-defined]
    packed = pixels.view(np.uint32).ravel()
    starts = np.flatnonzero(np.r_[True, packed[1:] != packed[:-1]])  # of runs of one colour
    lengths = np.diff(starts, append=len(packed))
    colours, of_run = np.unique(packed[starts], return_inverse=True)
    rgb = colours.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32)
    palette = rgb[np.argsort(-np.bincount(of_run, lengths), kind="stable")[:256]]
    nearest = (np.square(palette).sum(axis=1) - 2 * rgb @ palette.T).argmin(axis=1)
    indices = np.repeat(nearest.astype(np.uint8)[of_run], lengths)
    picture = Image.fromarray(indices.reshape(pixels.shape[:2]))
    picture.putpalette(palette.astype(np.uint8).tobytes())
    file = io.BytesIO()
    picture.save(file, "png", compress_level=4)
    return file.getvalue()


def svg_of(figure: Figure, tips: Iterable[tuple[Spot, Spot, str]] = ()) -> str:
    """Without groups or spare digits, so that it can also stand in a page beside others.

    A tip is a corner, a size, and the words that a pointer there brings up.
    """
    file = io.BytesIO()
    figure.canvas.print_figure(file, format="svg", metadata={"Date": None})
    drawn = ElementTree.fromstring(file.getvalue())
    size = {key: drawn.attrib[key] for key in ("width", "height", "viewBox")}
    svg = ElementTree.Element("svg", {"xmlns": _SVG, **size, "font-family": _FONTS})
    markers = ElementTree.SubElement(svg, "defs")
    for element in drawn.iter():
        tag = element.tag.removeprefix(f"{{{_SVG}}}")
        if tag in ("path", "use", "text"):
            parent = markers if "id" in element.attrib else svg
            copy = ElementTree.SubElement(parent, tag, _attributes(element))
            copy.text = element.text if tag == "text" else None
    for corner, extent, words in tips:
        box = zip(("x", "y", "width", "height"), (*corner, *extent), strict=True)
        place = {key: f"{value:.1f}" for key, value in box}
        region = ElementTree.SubElement(
            svg, "rect", {"class": "card", **place, "fill-opacity": "0"}
        )
        ElementTree.SubElement(region, "title").text = words
    return ElementTree.tostring(svg, "unicode")


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {
        key.rpartition("}")[2]: _LONG_NUMBER.sub(r"\1", _NEEDLESS.sub("", " ".join(value.split())))
        for key, value in element.attrib.items()
        if not value.startswith(("rotate(-0 ", "rotate(0 "))
    }
