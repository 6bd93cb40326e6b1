import plotly.graph_objects as go
from django import template
from django.utils.html import format_html, json_script
from plotly.utils import PlotlyJSONEncoder

register = template.Library()


@register.simple_tag
def chart(figure: go.Figure, label: str) -> str:
    """A figure as data for charts.js to draw. The label describes it to those who cannot see it."""
    return format_html(
        '<figure class="chart" aria-label="{}"><div></div>{}<figcaption>'
        '<button type="button" class="quiet small" data-format="svg">Download SVG</button>'
        '<button type="button" class="quiet small" data-format="png">Download PNG</button>'
        "</figcaption></figure>",
        label,
        json_script(figure.to_plotly_json(), encoder=PlotlyJSONEncoder),
    )
