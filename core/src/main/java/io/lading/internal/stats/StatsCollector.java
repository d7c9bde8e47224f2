package io.lading.internal.stats;

import io.lading.Profile;
import io.lading.internal.server.Column;
import java.util.ArrayList;
import java.util.List;

/** The figures of one pass over rows, to which each thread adds through a sheet of its own. */
public final class StatsCollector {
    private final List<Column> columns;
    private final boolean withCharts;
    private final List<ThreadStats> sheets = new ArrayList<>();

    /** @param withCharts whether histograms and commonest values are wanted, which cost several times the rest */
    public StatsCollector(List<Column> columns, boolean withCharts) {
        this.columns = List.copyOf(columns);
        this.withCharts = withCharts;
    }

    public synchronized ThreadStats newSheet() {
        ThreadStats sheet = new ThreadStats(columns, withCharts);
        sheets.add(sheet);
        return sheet;
    }

    /** To be called once the threads are done. */
    public synchronized Profile profile() {
        List<Profile.Column> profiles = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            ColumnFigures total = new ColumnFigures(columns.get(i), columns.size(), withCharts);
            for (ThreadStats sheet : sheets) {
                total.add(sheet.figures.get(i));
            }
            profiles.add(total.profile());
        }
        return new Profile(sheets.stream().mapToLong(sheet -> sheet.rows).sum(), profiles, List.of());
    }
}
