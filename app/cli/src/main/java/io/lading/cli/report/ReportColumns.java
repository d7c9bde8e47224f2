package io.lading.cli.report;

import io.lading.Profile;
import io.lading.Profile.Bar;
import io.lading.Profile.Chart;
import io.lading.cli.output.QuantityFormat;
import io.lading.cli.output.StatisticsText;
import java.util.List;

/** A report's table of columns, with a chart for each. */
record ReportColumns(HtmlBuilder html, String id) {
    /** With more columns than this, links lead to each. */
    private static final int MAX_WITHOUT_LINKS = 15;

    void write(Profile profile) {
        List<Profile.Column> columns = profile.columns();
        html.add(
                "<h2>Columns <small>in the {} whose values passed the checks</small></h2>\n",
                QuantityFormat.rows(profile.rows()));
        if (columns.size() > MAX_WITHOUT_LINKS) {
            html.add("<nav>");
            for (int i = 0; i < columns.size(); i++) {
                html.add("<a href=\"#{}c{}\">{}</a>", id, i, columns.get(i).name());
            }
            html.add("</nav>\n");
        }
        html.add("<table class=\"columns\"><thead><tr>"
                + "<th>Column and type<th>NULLs<th>Distinct<th>Least and greatest<th>Values</thead>\n");
        for (int i = 0; i < columns.size(); i++) {
            html.add("<tr id=\"{}c{}\">", id, i);
            row(columns.get(i));
        }
        html.add("</table>\n");
    }

    private void row(Profile.Column column) {
        html.add(
                "<td><b>{}</b> <code class=\"type\">{}</code><small>{}</small>",
                column.name(),
                column.type(),
                column.why());
        html.add("<td>{}", StatisticsText.percent(column.nulls(), column.nulls() + column.values()));
        if (column.nulls() > 0) {
            html.add("<small>{}</small>", QuantityFormat.number(column.nulls()));
        }
        html.add("<td>{}", StatisticsText.distinct(column));
        html.add("<td>");
        for (String value : List.of(StatisticsText.value(column.min()), StatisticsText.value(column.max()))) {
            html.add("<code title=\"{}\">{}</code>", value, value);
        }
        html.add("<td>");
        Chart chart = column.chart();
        if (chart != null && column.values() > 0) {
            long most = chart.bars().stream().mapToLong(Bar::rows).max().orElse(0);
            if (most == 0) {
                html.add("<small>No value stands out.</small>");
            } else if (chart.kind() == Chart.Kind.HISTOGRAM) {
                histogram(chart, most);
            } else {
                commonest(chart, most);
            }
        }
        html.add("\n");
    }

    private void histogram(Chart chart, long most) {
        List<Bar> bars = chart.bars();
        html.add("<div class=\"histogram\" role=\"img\" aria-label=\"Histogram\">");
        for (int i = 0; i < bars.size(); i++) {
            Bar bar = bars.get(i);
            String end = i + 1 < bars.size() ? bars.get(i + 1).label() : chart.end();
            html.add(
                    "<span title=\"{} to under {}: {}\"><i style=\"height:{}%\"></i></span>",
                    bar.label(), end, QuantityFormat.rows(bar.rows()), size(bar, most));
        }
        html.add(
                "</div><div class=\"axis\"><span>{}</span><span>{}</span></div>",
                bars.get(0).label(),
                chart.end());
    }

    private void commonest(Chart chart, long most) {
        html.add("<div class=\"commonest\">");
        for (Bar bar : chart.bars()) {
            html.add(
                    "<code title=\"{}\">{}</code><span><i style=\"width:{}%\"></i></span><span>{}{}</span>",
                    bar.label(),
                    StatisticsText.value(bar.label()),
                    size(bar, most),
                    chart.kind() == Chart.Kind.COMMONEST_AT_LEAST ? "≥ " : "",
                    QuantityFormat.number(bar.rows()));
        }
        html.add("</div>");
    }

    /** In percent of the longest bar. A lone row is still visible. */
    private static long size(Bar bar, long most) {
        return bar.rows() == 0 ? 0 : Math.max(2, Math.round(100.0 * bar.rows() / most));
    }
}
