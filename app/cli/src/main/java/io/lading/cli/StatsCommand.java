package io.lading.cli;

import io.lading.Option;
import io.lading.Profile;
import io.lading.internal.stats.TableStats;

/** {@code stats}. */
final class StatsCommand {
    private StatsCommand() {}

    static Outcome run(Shell shell, Destination destination, Progress progress) {
        String table = destination.arguments().operands().get(0);
        String server = destination.target().name();
        Profile profile = TableStats.of(destination.target(), table, progress);
        progress.rest();
        if (destination.arguments().has(Option.JSON)) {
            Json.print(shell.out(), new Ending(Outcome.DONE, null, json -> {
                json.writeStringField("server", server);
                json.writeStringField("table", table);
                JsonReports.profile(json, profile);
            }));
        } else {
            new TextReports(shell::print).statistics(server, table, profile);
        }
        return Outcome.DONE;
    }
}
