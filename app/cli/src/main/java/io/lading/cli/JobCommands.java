package io.lading.cli;

import io.lading.Bill;
import io.lading.Forecast;
import io.lading.LadingException;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.Verification;
import io.lading.internal.job.Job;
import io.lading.internal.load.Loader;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs {@code load}, {@code plan} and {@code verify} for one table, and reports how they ended. */
final class JobCommands {

    private final Shell shell;
    private final Destination destination;
    private final Job job;
    private final boolean asJson;
    private final boolean quiet;

    JobCommands(Shell shell, Destination destination) {
        this(shell, destination, destination.job(shell.environment()));
    }

    JobCommands(Shell shell, Destination destination, Job job) {
        this.shell = shell;
        this.destination = destination;
        this.job = job;
        asJson = destination.arguments().has(Option.JSON);
        quiet = destination.arguments().has(Option.QUIET);
    }

    Outcome run(Progress progress) {
        return destination.arguments().command() == Command.LOAD
                ? load(progress, bill -> {})
                : report(inspect(progress, List.of()));
    }

    Outcome load(Progress progress, Consumer<Bill> afterReport) {
        ReportFile page = ReportFile.of(destination.arguments(), shell);
        Bill bill = load(progress);
        Outcome outcome = report(tell(bill));
        page.add(job, bill, progress);
        page.write();
        afterReport.accept(bill);
        return outcome;
    }

    Bill load(Progress progress) {
        Arguments arguments = destination.arguments();
        Optional<Lineage> lineage = arguments.value(Option.LINEAGE).map(address -> new Lineage(address, job, shell));
        lineage.ifPresent(Lineage::start);
        Bill bill;
        try {
            bill = shell.loading().load(job, arguments.options(), shell.in(), progress);
        } finally {
            progress.rest();
        }
        lineage.ifPresent(events -> events.end(bill));
        return arguments.has(Option.NO_STATISTICS) ? bill.withProfile(null) : bill;
    }

    /** Plans or verifies, and tells people the result. */
    Ending inspect(Progress progress, List<String> loadedFirst) {
        if (destination.arguments().command() == Command.PLAN) {
            Forecast forecast = Loader.ofFiles(job, shell.in(), progress).plan(loadedFirst);
            progress.rest();
            return tell(forecast);
        }
        Verification verification = Loader.ofFiles(job, shell.in(), progress).verify();
        progress.rest();
        return tell(verification);
    }

    /** Tells programs how it ended. */
    Outcome report(Ending ending) {
        if (asJson) {
            Json.print(shell.out(), ending);
        }
        return ending.outcome();
    }

    Ending tell(Bill bill) {
        LadingException failure = bill.failure();
        if (failure != null) {
            if (destination.arguments().has(Option.TABLE_PER_FILE)) {
                new TextReports(shell::tell).heading(bill.server(), bill.table());
            }
            Failures.tell(shell, failure);
            new TextReports(shell::tell).failure(bill);
            return Ending.of(bill, null);
        }

        Bill.RejectsFolder folder = bill.rejects();
        NextCommands.Reload reload = folder == null ? null : NextCommands.loadRejects(destination, job, bill, folder);
        if (!asJson && (!quiet || bill.differs() || bill.counts().rejected() > 0)) {
            TextReports text = new TextReports(shell::print);
            text.bill(bill);
            if (reload != null) {
                text.command(reload.purpose(), reload.command());
            }
            if (!destination.arguments().has(Option.TABLE_PER_FILE)
                    && job.sqoop().procedure() == null) {
                text.command("To look at the rows:", NextCommands.look(destination, bill.table()));
            }
        }
        if (bill.differs()) {
            Failures.tell(shell, new RefusedException(Ending.DIFFERS));
        }
        return Ending.of(bill, reload == null || !reload.lacking().isEmpty() ? null : reload.command());
    }

    Ending tell(Forecast forecast) {
        if (!asJson) {
            new TextReports(shell::print).forecast(forecast);
        }
        Json.Fields details = json -> JsonReports.forecast(json, forecast);
        return forecast.withinBudget()
                ? new Ending(Outcome.DONE, null, details)
                : refuse(
                        "The load would be refused: the input has more bad rows (" + Text.number(forecast.badRows())
                                + ") than --max-rejects allows.",
                        details);
    }

    Ending tell(Verification verification) {
        if (!asJson && (!quiet || !verification.matches())) {
            new TextReports(shell::print).verification(verification);
        }
        Json.Fields details = json -> JsonReports.verification(json, verification);
        return verification.matches() ? new Ending(Outcome.DONE, null, details) : refuse(Ending.DIFFERS, details);
    }

    private Ending refuse(String message, Json.Fields details) {
        Failures.tell(shell, new RefusedException(message));
        return new Ending(Outcome.REFUSED, message, details);
    }
}
