package io.lading.cli.commands;

import static java.util.Objects.requireNonNull;

import io.lading.Bill;
import io.lading.Forecast;
import io.lading.JobReport;
import io.lading.JobStatus;
import io.lading.LadingException;
import io.lading.LoadJob;
import io.lading.Message;
import io.lading.MultiTableBill;
import io.lading.MultiTableJob;
import io.lading.Verification;
import io.lading.cli.arguments.Arguments;
import io.lading.cli.arguments.Command;
import io.lading.cli.arguments.CommandOption;
import io.lading.cli.lineage.LineageEvents;
import io.lading.cli.output.CommandEnvironment;
import io.lading.cli.output.ErrorMessages;
import io.lading.cli.output.ProgressDisplay;
import io.lading.cli.output.TextReports;
import io.lading.cli.report.ReportFile;
import io.lading.cli.server.TargetServer;
import io.lading.support.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Prints each table's turn, and the totals, under {@code --table-per-file}. */
final class TablePerFileCommands implements MultiTableJob.TableListener {
    private final CommandEnvironment env;
    private final TargetServer server;
    private final Arguments arguments;
    private final ProgressDisplay progress;
    private final JobCommands oneTable;
    private final boolean printsText;
    private final List<JsonObject> withRejectsCommands = new ArrayList<>();
    private final Map<LoadJob, LineageEvents> lineage = new HashMap<>();
    private @Nullable ReportFile page;
    private List<String> tables = List.of();

    TablePerFileCommands(CommandEnvironment env, TargetServer server, ProgressDisplay progress, JobCommands oneTable) {
        this.env = env;
        this.server = server;
        this.progress = progress;
        this.oneTable = oneTable;
        arguments = server.arguments();
        printsText = !arguments.has(CommandOption.JSON) && !arguments.has(CommandOption.QUIET);
    }

    JobReport run() {
        MultiTableJob job = server.lading().tablePerFile(server.job(env.in())).reportingTo(this);
        if (arguments.command() == Command.LOAD) {
            return load(job);
        }
        JobReport report = arguments.command() == Command.PLAN ? job.plan() : job.verify();
        report.error().ifPresent(error -> env.printErr("lading: " + error));
        return report;
    }

    private JobReport load(MultiTableJob job) {
        page = ReportFile.of(arguments, env);
        MultiTableBill total = job.load();
        JobReport report = JobReport.of(total).with("tables", withRejectsCommands);
        if (total.stoppedAt() != null) {
            env.printErr("");
            env.printErr("lading: Stopped at table " + total.stoppedAt() + ". " + howToResume(total, report.status()));
        } else if (printsText) {
            new TextReports(env::print).totals(tables.size(), total);
        }
        page.write();
        return report;
    }

    private String howToResume(MultiTableBill total, JobStatus status) {
        List<String> loaded = total.bills().stream()
                .filter(bill -> bill.failure() == null)
                .map(Bill::table)
                .toList();
        return (loaded.isEmpty() ? "No table was loaded before it." : "Loaded: " + String.join(", ", loaded) + ".")
                + (total.notStarted().isEmpty() ? "" : " Not started: " + String.join(", ", total.notStarted()) + ".")
                + (status == JobStatus.INTERRUPTED ? " Run" : " Fix that, and run")
                + " the same command to resume.";
    }

    @Override
    public void found(List<String> names, List<Message> notes) {
        tables = names;
        notes.forEach(note -> env.printErr("lading: " + note));
    }

    @Override
    public void starting(String table) {
        progress.startTable(table);
    }

    @Override
    public void loading(LoadJob job) {
        arguments
                .value(CommandOption.LINEAGE)
                .ifPresent(address -> lineage.computeIfAbsent(job, same -> new LineageEvents(address, server, job, env))
                        .start());
    }

    @Override
    public void loaded(LoadJob job, Bill whole) {
        progress.pause();
        Optional.ofNullable(lineage.get(job)).ifPresent(events -> events.end(whole));
        Bill bill = arguments.has(CommandOption.NO_STATISTICS) ? whole.withProfile(null) : whole;
        JobReport report = oneTable.print(job, bill);
        withRejectsCommands.add(report.fields());
        endTable(report);
        requireNonNull(page).add(server.lading(), job, bill);
    }

    @Override
    public void planned(Forecast forecast) {
        endTable(oneTable.print(forecast));
    }

    @Override
    public void verified(Verification verification) {
        endTable(oneTable.print(verification));
    }

    @Override
    public void failed(LadingException failure) {
        progress.pause();
        ErrorMessages.print(env, failure);
    }

    private void endTable(JobReport report) {
        if (printsText && report.status().isSuccess()) {
            env.print("");
        }
        env.out().flush();
    }
}
