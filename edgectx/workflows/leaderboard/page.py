"""A leaderboard as a page."""

from markupsafe import Markup

from edgectx.core.samples import Json
from edgectx.report import charts
from edgectx.report.html import render_page
from edgectx.workflows.leaderboard import text as leaderboard_text


def render_leaderboard_page(board: Json) -> str:
    plot = []
    if quadrants := board["quadrants"]:
        means = quadrants["mean_total"], quadrants["mean_contribution"]
        chart = charts.quadrant_chart(leaderboard_text.plotted(board), means)
        plot = [(chart.title, Markup(chart.svg))]
    return render_page(
        "leaderboard.html",
        headline=leaderboard_text.headline(board),
        tables=leaderboard_text.tables(board),
        words=leaderboard_text.WORDS,
        notes=leaderboard_text.notes(board),
        plot=plot,
    )
