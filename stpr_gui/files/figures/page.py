"""Lays a sheet out on a page: title, legend, plots, charts, caption. Positions are in pixels from the top left."""

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...picture.legend import lay_out_legend
from ...picture.primitives import Axis, Legend, Picture, Text
from ...picture.prose import Prose, lay_out
from ...picture.sheet import Panel, Sheet, columns_for
from ...picture.themes import Theme
from ..disk import FileProblem
from .artists import draw_picture, draw_primitives
from .lettering import text_width
from .options import PIXELS_PER_INCH, FigureOptions

CHART_TEXT = 0.82
#: Of the width, if a view stands beside them.
PLOTS_SHARE = 0.47
PAPER_MARGIN = 0.6 * PIXELS_PER_INCH


def _margins(pictures: Sequence[Picture], theme: Theme) -> tuple[float, float, float, float]:
    """The room that the axes need on the left, on the right, above and below."""
    em = theme.text_size
    widest = max((text_width(text, 0.9 * em) for picture in pictures for _, text in picture.y.ticks), default=0)
    return (
        max(widest, 2 * em) + 0.9 * em + 1.5 * em * any(picture.y.label for picture in pictures),
        1.0 * em,
        (1.7 if any(picture.title for picture in pictures) else 0.5) * em,
        (3.1 if any(picture.x.label for picture in pictures) else 1.8) * em,
    )


class Page(Figure):
    def _repr_png_(self) -> bytes:
        """For a notebook, which shows a plain Figure only after pyplot has been imported."""
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=110)
        return file.getvalue()


class Layout:
    """Where everything goes. One layout can serve several sheets, so that the frames of a run hold still."""

    def __init__(self, sheets: Sequence[Sheet], options: FigureOptions) -> None:
        self.options, self.theme = options, options.styled
        if len(sheets[0].plots) > 2 or sheets[0].beside:  # small plots take smaller text, as far as it stays legible
            self.theme = self.theme.scaled(max(0.75 * self.theme.scale, min(self.theme.scale, 0.66)))
        sheet, em = sheets[0], self.theme.text_size
        self._words = options.styled.text_size if sheet.page else em  #: their size, which is even in a handout
        self.width = options.width / options.units_per_inch * PIXELS_PER_INCH
        self.height = (options.height or math.inf) / options.units_per_inch * PIXELS_PER_INCH
        self.edge = PAPER_MARGIN if sheet.page else 0.6 * em
        self.inner = self.width - 2 * self.edge
        self.title_height = max(self._title(each).height for each in sheets)
        self.caption_height = max(self._caption(each).height for each in sheets)
        self.legend: Legend = {}
        if sheet.plots:
            self._place_plots(sheets)
        else:
            self.caption_top = self.edge + self.title_height + em
            self.height = self.height if options.height else self.caption_top + self.caption_height + self.edge

    def _measure(self, sheets: Sequence[Sheet]) -> None:
        """The margins and the legend are found from drafts of about the right width."""
        width = self.room / self.columns - 5 * self.theme.text_size
        drafts = [plot(self.theme, width, width * sheets[0].aspect) for each in sheets for plot in each.plots]
        self.margins = _margins(drafts, self.theme)
        panes = [chart for each in sheets if each.tall_charts for chart, _ in each.charts]
        panes += [each.beside for each in sheets if each.beside]
        for draft in [*drafts, *(pane(self.theme, width, width) for pane in panes)] if self.options.legend else ():
            self.legend |= draft.legend

    def _place_plots(self, sheets: Sequence[Sheet]) -> None:
        sheet, count, em = sheets[0], len(sheets[0].plots), self.theme.text_size
        self.room = self.inner * (PLOTS_SHARE if sheet.beside else 1)  #: for the plots
        self.columns = count if count <= (2 if sheet.beside else 3) else math.ceil(count / 2)
        self._measure(sheets)
        left, right, above, below = self.margins
        _, legend_height = lay_out_legend(self.legend, self.inner - left, self.theme, text_width)
        self.plots_top = self.edge + self.title_height + legend_height
        self.chart_height = max((13 if each.tall_charts else 10.5) * em if each.charts else 0 for each in sheets)
        around = self.plots_top + self.chart_height + self.caption_height + self.edge
        width = self.room - left
        if self.options.height is None:
            plot_height = (width / self.columns - right) * sheet.aspect + above + below
            self.height = around + math.ceil(count / self.columns) * plot_height
        else:
            self.columns = columns_for(count, width, self.height - around, sheet.aspect, (right, above + below))
        self.caption_top = self.height - self.edge - self.caption_height
        self.cell = width / self.columns, (self.height - around) / math.ceil(count / self.columns)
        if min(self.cell[0] - right, self.cell[1] - above - below) < 2 * em:
            raise FileProblem(
                "The figure is too small for all that it holds; enlarge it, or leave out the legend or charts."
            )

    def _title(self, sheet: Sheet) -> Prose:
        return lay_out(sheet.title, 1.25 * self._words, self.inner, self.theme.ink, text_width, is_centred=True)

    def _caption(self, sheet: Sheet) -> Prose:
        """On a page of fixed height, a long one shrinks to leave the plots their room."""
        size, room = self._words * (1 if sheet.plots else 1.25), self.height * (0.35 if sheet.plots else 0.7)
        while True:
            prose = lay_out(sheet.footer, size, self.inner, self.theme.ink, text_width)
            if prose.height <= room or size < 0.45 * self._words:
                return prose
            size *= 0.88

    def figure(self, sheet: Sheet, opaque: bool = False) -> Figure:
        inches = self.width / PIXELS_PER_INCH, self.height / PIXELS_PER_INCH
        figure = Page(inches, facecolor="none" if self.options.transparent else self.theme.paper)
        if sheet.plots:
            self._draw_plots(figure, sheet, opaque)
            self._draw_charts(figure, sheet, opaque)
        if sheet.beside:
            size = self.inner - self.room, self.caption_top - self.chart_height - self.plots_top
            self._draw_panel(figure, sheet.beside, (self.edge + self.room, self.plots_top, *size), opaque)
        self._draw_words(figure, sheet, opaque)
        return figure

    def _draw_plots(self, figure: Figure, sheet: Sheet, opaque: bool) -> None:
        left, right, above, below = self.margins
        width, height = self.cell[0] - right, self.cell[1] - above - below
        for i, plot in enumerate(sheet.plots):
            row, column = divmod(i, self.columns)
            x, y = self.edge + column * self.cell[0] + left, self.plots_top + row * self.cell[1] + above
            picture = plot(self.theme, width, height)
            inset = 0.0
            if not column:
                shared = picture.y
            elif picture.y == shared:  # the views are linked, so a row shares its vertical axis
                picture = replace(picture, y=Axis("", tuple((value, "") for value, _ in picture.y.ticks)))
            else:  # but the curves above a line have scales of their own
                inset = 2.2 * self.theme.text_size
                picture = plot(self.theme, width - inset, height)
                picture = replace(picture, y=replace(picture.y, label=""))
            draw_picture(self._axes(figure, x + inset, y, width - inset, height), picture, self.theme, opaque)

    def _draw_charts(self, figure: Figure, sheet: Sheet, opaque: bool) -> None:
        x, top = self.edge, self.caption_top - self.chart_height
        for chart, share in sheet.charts:
            room = self.inner * share / sum(share for _, share in sheet.charts)
            self._draw_panel(
                figure, chart, (x, top, room, self.chart_height - 0.4 * self.theme.text_size), opaque, CHART_TEXT
            )
            x += room

    def _draw_panel(self, figure: Figure, panel: Panel, box: tuple[float, ...], opaque: bool, scale: float = 1) -> None:
        """`box` is its left, top, width and height, with its axes."""
        theme, (x, y, width, height) = self.theme.scaled(scale * self.theme.scale), box
        draft = panel(theme, width - 3 * theme.text_size, 0.6 * height)
        left, right, above, below = (0, 0, 0, 0) if draft.is_bare else _margins([draft], theme)
        width, height = max(width - left - right, theme.text_size), height - above - below
        draw_picture(self._axes(figure, x + left, y + above, width, height), panel(theme, width, height), theme, opaque)

    def _draw_words(self, figure: Figure, sheet: Sheet, opaque: bool) -> None:
        """The legend, the title and the caption."""
        theme, left = self.theme, self.margins[0] if sheet.plots else 0
        page = self._axes(figure, 0, 0, self.width, self.height)
        page.set(xlim=(0, self.width), ylim=(self.height, 0))
        page.set_axis_off()
        legend, _ = lay_out_legend(self.legend, self.inner - left, theme, text_width)
        number = Text(np.array([self.inner, 0]), sheet.page, theme.muted, 0.8 * self._words, anchor="right")
        for primitives, x, y in (
            (self._title(sheet).primitives, 0, self.edge - 0.2 * theme.text_size),
            (legend, left, self.edge + self.title_height),
            (self._caption(sheet).primitives, 0, self.caption_top + 0.15 * theme.text_size),
            ([number] if sheet.page else [], 0, self.height - 0.6 * self.edge),
        ):
            draw_primitives(page, primitives, partial(np.add, (self.edge + x, y)), theme, opaque)

    def _axes(self, figure: Figure, x: float, y: float, width: float, height: float) -> Axes:
        box = x / self.width, 1 - (y + height) / self.height, width / self.width, height / self.height
        return figure.add_axes(box, facecolor="none")
