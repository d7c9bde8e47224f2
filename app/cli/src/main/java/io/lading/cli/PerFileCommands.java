package io.lading.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import io.lading.Bill;
import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Option;
import io.lading.internal.job.Job;
import io.lading.internal.load.TableJobs;
import io.lading.internal.source.file.SkippedFiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs {@code load}, {@code plan} and {@code verify} under {@code --table-per-file}, a table after another. */
final class PerFileCommands {
    private final Shell shell;
    private final Destination destination;
    private final Arguments arguments;
    private final Job whole;
    private final boolean printsText;
    private final long startNanos = System.nanoTime();
    private final List<Ending> endings = new ArrayList<>();
    private final SkippedFiles skipped = new SkippedFiles();
    private Counts counts = Counts.ZERO;
    private long removed;

    PerFileCommands(Shell shell, Destination destination) {
        this.shell = shell;
        this.destination = destination;
        arguments = destination.arguments();
        whole = destination.job(shell.environment());
        printsText = !arguments.has(Option.JSON) && !arguments.has(Option.QUIET);
    }

    Outcome run(Progress progress) {
        return arguments.command() == Command.LOAD ? load(progress) : inspect(progress);
    }

    private List<Job> tableJobs() {
        List<Job> jobs = arguments.command() == Command.VERIFY
                ? TableJobs.inFileOrder(whole, skipped)
                : TableJobs.inLoadOrder(whole, skipped);
        skipped.notes().forEach(note -> shell.tell("lading: " + note));
        return jobs;
    }

    private Outcome load(Progress progress) {
        ReportFile page = ReportFile.of(arguments, shell);
        List<Job> jobs = tableJobs();
        for (Job job : jobs) {
            JobCommands commands = begin(job, progress);
            Bill bill = commands.load(progress);
            Ending ending = commands.tell(bill);
            end(ending);
            counts = counts.plus(bill.counts());
            removed += bill.removed();
            page.add(job, bill, progress);
            if (!ending.isSuccess()) {
                break;
            }
        }
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        Ending last = endings.get(endings.size() - 1);
        String error = last.isSuccess() ? null : "Stopped at table " + table(jobs.get(endings.size() - 1)) + ".";
        if (error != null) {
            shell.tell("");
            shell.tell("lading: " + error + " " + aftermath(jobs, last.outcome()));
        } else if (printsText) {
            new TextReports(shell::print).totals(jobs.size(), counts, removed, elapsed);
        }
        page.write();
        boolean anyIsNew = endings.stream().anyMatch(ending -> ending.outcome() == Outcome.DONE);
        return finish(
                jobs,
                last.isSuccess() && anyIsNew ? Outcome.DONE : last.outcome(),
                error == null ? null : error + " " + last.error(),
                json -> JsonReports.counts(json, counts, removed, elapsed));
    }

    private String aftermath(List<Job> jobs, Outcome outcome) {
        List<String> loaded = tables(jobs.subList(0, endings.size() - 1));
        List<String> waiting = tables(jobs.subList(endings.size(), jobs.size()));
        return (loaded.isEmpty() ? "No table was loaded before it." : "Loaded: " + String.join(", ", loaded) + ".")
                + (waiting.isEmpty() ? "" : " Not started: " + String.join(", ", waiting) + ".")
                + (outcome == Outcome.INTERRUPTED ? " Run" : " Put that right, and run")
                + (whole.writing().again()
                        ? " it for the remaining files alone, as --again would load the others once more."
                        : " the same command to carry on.");
    }

    /** Nothing is written, so one table's refusal need not hide the next one's. */
    private Outcome inspect(Progress progress) {
        List<Job> jobs = tableJobs();
        Outcome outcome = Outcome.DONE;
        List<String> failed = new ArrayList<>();
        for (int i = 0; i < jobs.size() && outcome != Outcome.INTERRUPTED; i++) {
            Ending ending = inspect(jobs.get(i), progress, tables(jobs.subList(0, i)));
            end(ending);
            if (!ending.isSuccess()) {
                outcome = ending.outcome();
                failed.add(table(jobs.get(i)));
            }
        }
        String error = failed.isEmpty()
                ? null
                : "Of " + jobs.size() + " tables, these did not pass: " + String.join(", ", failed) + ".";
        if (error != null) {
            shell.tell("lading: " + error);
        }
        return finish(jobs, outcome, error, json -> {});
    }

    private Ending inspect(Job job, Progress progress, List<String> loadedFirst) {
        try {
            return begin(job, progress).inspect(progress, loadedFirst);
        } catch (LadingException e) {
            progress.rest();
            Failures.tell(shell, e);
            return new Ending(Outcome.of(e), e.getMessage(), json -> json.writeStringField("table", table(job)));
        }
    }

    private JobCommands begin(Job job, Progress progress) {
        progress.about(table(job));
        return new JobCommands(shell, destination, job);
    }

    private void end(Ending ending) {
        endings.add(ending);
        if (printsText && ending.isSuccess()) {
            shell.print("");
        }
        shell.out().flush();
    }

    private Outcome finish(List<Job> jobs, Outcome outcome, @Nullable String error, Json.Fields totals) {
        if (arguments.has(Option.JSON)) {
            Json.print(shell.out(), new Ending(outcome, error, json -> {
                json.writeStringField("server", whole.target().name());
                totals.writeTo(json);
                Json.texts(json, "notes", skipped.notes());
                writeTables(json);
                Json.texts(json, "not_started", tables(jobs.subList(endings.size(), jobs.size())));
            }));
        }
        return outcome;
    }

    private void writeTables(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("tables");
        for (Ending ending : endings) {
            json.writeStartObject();
            ending.writeTo(json);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static List<String> tables(List<Job> jobs) {
        return jobs.stream().map(PerFileCommands::table).toList();
    }

    private static String table(Job job) {
        return Objects.requireNonNull(job.table());
    }
}
