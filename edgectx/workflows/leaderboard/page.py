"""A leaderboard as a page."""

from markupsafe import Markup
from matplotlib.axes import Axes

from edgectx.core.sample_data import Json
from edgectx.report.charts import BLUE, GREY, Drawn, draw
from edgectx.report.html import render_page
from edgectx.workflows.leaderboard import text as leaderboard_text


def _quadrant_chart(points: dict[tuple[float, float], list[int]], means: tuple[float, float]) -> Drawn:
    """A leaderboard's entries at (total, contribution), each known by its rank."""

    def paint(axes: Axes) -> None:
        axes.axvline(means[0], color=GREY, linestyle="--", linewidth=1, label="means")
        axes.axhline(means[1], color=GREY, linestyle="--", linewidth=1)
        axes.scatter([x for x, _ in points], [y for _, y in points], color=BLUE, label="entry, by its rank")
        for point, ranks in points.items():
            axes.annotate(", ".join(map(str, ranks)), point, xytext=(5, 4), textcoords="offset points")
        axes.margins(0.15)
        axes.set_ylabel("document contribution")

    return draw("Total against document contribution", "total", paint)


def render_leaderboard_page(board: Json) -> str:
    plot = []
    if quadrants := board["quadrants"]:
        means = quadrants["mean_total"], quadrants["mean_contribution"]
        chart = _quadrant_chart(leaderboard_text.plotted(board), means)
        plot = [(chart.title, Markup(chart.svg))]
    return render_page(
        "leaderboard.html",
        headline=leaderboard_text.headline(board),
        tables=leaderboard_text.tables(board),
        words=leaderboard_text.WORDS,
        notes=leaderboard_text.notes(board),
        plot=plot,
    )
