package io.lading.cli.commands;

import io.lading.JobReport;
import io.lading.JobStatus;
import io.lading.Option;
import io.lading.Profile;
import io.lading.cli.arguments.CommandOption;
import io.lading.cli.output.CommandEnvironment;
import io.lading.cli.output.ProgressDisplay;
import io.lading.cli.output.TextReports;
import io.lading.cli.server.TargetServer;
import io.lading.support.TableNames;

/** {@code stats}: each column's range, NULLs and distinct values. */
public final class StatsCommand {
    private StatsCommand() {}

    public static JobStatus run(CommandEnvironment env, TargetServer server, ProgressDisplay progress) {
        String given = server.arguments().value(Option.TABLE).orElseThrow();
        Profile profile = server.lading().statistics(given);
        progress.pause();
        if (server.arguments().has(CommandOption.JSON)) {
            env.printJson(JobReport.of(server.name(), TableNames.unquote(given), profile));
        } else {
            new TextReports(env::print).statistics(server.name(), TableNames.unquote(given), profile);
        }
        return JobStatus.DONE;
    }
}
