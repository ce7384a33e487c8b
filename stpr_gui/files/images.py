"""Opens a folder that has a subfolder of small images for each class."""

import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..algorithms.core.numbers import abridged, count
from ..algorithms.core.progress import checkpoint
from ..scene.datasets import pixel_names, scene_of
from ..scene.images import pixel_range
from ..scene.points import Points
from ..scene.scene import MAX_CLASSES, Scene
from .disk import FileProblem
from .reading.importing import Imported
from .reading.names import clean_name

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = "PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM"
#: A larger image is shrunk to this many pixels along its longer side.
MAX_SIDE = 32
MAX_IMAGES = 20_000
MAX_PIXELS = 50_000_000  #: of one image
_CLUTTER = "thumbs.db", "desktop.ini", "__macosx"


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.name[0] != "." and path.name.lower() not in _CLUTTER)
    except OSError as error:
        raise FileProblem(f"Cannot open {folder}: {(error.strerror or str(error)).lower()}.") from None


def _grey(path: Path) -> tuple["Image", tuple[int, int]] | None:
    """Upright, on white, and no larger than is needed; with its own size. None if it cannot be read."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as file:
            if file.width * file.height > MAX_PIXELS:
                return None
            image = ImageOps.exif_transpose(file)
            if image.mode.startswith("I"):  # sixteen bits, which converting would clip
                image = Image.fromarray((np.asarray(image) / 257).round().clip(0, 255).astype(np.uint8))
            size, colours = image.size, image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        return None
    grey = Image.alpha_composite(Image.new("RGBA", size, "white"), colours).convert("L")
    grey.thumbnail((4 * MAX_SIDE, 4 * MAX_SIDE))
    return grey, size


def _darkness(image: "Image", shape: tuple[int, int]) -> np.ndarray:
    """From 0 for white to 255. An image of other proportions is padded with the colour of its corner."""
    from PIL import Image, ImageOps

    size = shape[::-1]
    if image.size != size:
        image = ImageOps.pad(image, size, Image.Resampling.LANCZOS, color=image.getpixel((0, 0)))  # type: ignore[arg-type]
    return 255.0 - np.asarray(image).ravel()


def _files_by_class(folder: Path) -> dict[str, list[Path]]:
    """Without subfolders, the folder's own files are one class."""
    entries = _entries(folder)
    groups = {path.name: list(filter(Path.is_file, _entries(path))) for path in entries if path.is_dir()}
    groups = {name: files for name, files in groups.items() if files}
    groups = groups or {"A": list(filter(Path.is_file, entries))}
    if len(groups) > MAX_CLASSES:
        raise FileProblem(f"{folder.name} has {len(groups):,} subfolders, and the limit is {MAX_CLASSES} classes.")
    if sum(map(len, groups.values())) > MAX_IMAGES:
        raise FileProblem(f"{folder.name} has more than the limit of {MAX_IMAGES:,} images.")
    return groups


def _read(folder: Path, shape: tuple[int, int] | None) -> tuple[Points, tuple[str, ...], tuple[int, int], list[str]]:
    """The points, their classes, the shape that they were given, and notes."""
    images: list[Image] = []
    sizes, names, unread = Counter[tuple[int, int]](), [], []
    for name, files in _files_by_class(folder).items():
        for path in files:
            checkpoint(f"image {len(images) + 1:,}")
            found = _grey(path)
            if found is None:
                unread.append(path.relative_to(folder).as_posix())
                continue
            images.append(found[0])
            sizes[found[1]] += 1
            names.append(clean_name(name) or "?")
    if not images:
        raise FileProblem(f"{folder.name} is a folder without readable images; give each class a subfolder of them.")

    (((width, height), _),) = sizes.most_common(1)
    shrink = max(width, height, MAX_SIDE) / MAX_SIDE
    shape = shape or (max(round(height / shrink), 1), max(round(width / shrink), 1))
    resized = len(images) - sizes[shape[::-1]]
    notes = [
        f"Resized {count(resized, 'image')} to {shape[1]} × {shape[0]} pixels." if resized else "",
        f"Skipped {count(len(unread), 'file')} that cannot be read as an image: {abridged(unread)}." if unread else "",
    ]
    classes, labels = np.unique(names, return_inverse=True)
    points = Points(np.array([_darkness(image, shape) for image in images]), labels)
    return points, tuple(classes.tolist()), shape, notes


def with_test_images(scene: Scene, folder: Path) -> Imported:
    if scene.image_shape is None:
        raise FileProblem(f"{folder.name} is a folder; images can test only a scene of images.")
    points, classes, _, notes = _read(folder, scene.image_shape)
    unknown = [name for name in classes if name not in scene.classes]
    if unknown:
        raise FileProblem(f"{folder.name} has classes that the training images lack: {abridged(unknown)}.")
    low, high = pixel_range(scene)
    X = points.X if high - low > 64 else low + points.X * (high - low) / 255  # such as the digits' 0 to 16
    test = Points(X, np.array([scene.classes.index(name) for name in classes])[points.labels])
    return Imported(replace(scene, test=test)).noting(*notes)


def import_images(folder: Path) -> Imported:
    """Subfolders named train and test open as both."""
    parts = {path.name.lower(): path for path in _entries(folder) if path.is_dir()}
    training = parts.get("train") or parts.get("training")
    test = parts.get("test") or parts.get("testing")
    points, classes, shape, notes = _read(training or folder, None)
    scene = scene_of(points, folder.resolve().name, classes, pixel_names(shape), image_shape=shape)
    if not (training and test):
        return Imported(scene).noting(*notes)
    tested = with_test_images(scene, test)
    return Imported(tested.scene).noting(*notes, tested.note and f"In the test images: {tested.note}")
