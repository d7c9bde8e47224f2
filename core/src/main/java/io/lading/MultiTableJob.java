package io.lading;

import io.lading.internal.job.Job;
import io.lading.internal.load.JobForecaster;
import io.lading.internal.load.JobLoader;
import io.lading.internal.load.LoadExtension;
import io.lading.internal.load.Loader;
import io.lading.internal.load.TableJobs;
import io.lading.internal.source.file.SkippedFiles;
import io.lading.support.TableNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A job that puts each file into the table of its name: see {@link Lading#tablePerFile}. It is immutable.
 */
public final class MultiTableJob {
    /** Is told of each table on the calling thread. */
    public interface TableListener {
        /** The files are listed, and no table is started yet. The notes name the files that were skipped. */
        default void found(List<String> tables, List<Message> notes) {}

        /** A table's turn has come to be planned or compared. */
        default void starting(String table) {}

        /** The load is about to begin. This is called for each table. */
        default void loading(LoadJob job) {}

        /** The load has ended. This is called for each table that has a bill. */
        default void loaded(LoadJob job, Bill bill) {}

        /** One table is planned. */
        default void planned(Forecast forecast) {}

        /** One table is compared with its files. */
        default void verified(Verification verification) {}

        /** One table could not be planned or compared. A failed load is told by its bill. */
        default void failed(LadingException failure) {}
    }

    private enum TableAction {
        LOAD,
        PLAN,
        VERIFY
    }

    private record Tables(List<String> names, List<LoadJob> jobs, List<Message> notes) {
        List<String> after(int started) {
            return names.subList(started, names.size());
        }
    }

    private final Lading lading;
    private final LoadJob whole;
    private final TableListener listener;

    MultiTableJob(Lading lading, LoadJob whole, TableListener listener) {
        this.lading = lading;
        this.whole = whole;
        this.listener = listener;
    }

    /** A copy that tells a listener of each table. */
    public MultiTableJob reportingTo(TableListener tables) {
        return new MultiTableJob(lading, whole, Objects.requireNonNull(tables));
    }

    /**
     * Loads all the tables as one job. Every value and foreign key is checked before the first row is visible; parents are
     * written before their children, and lose their rows after them. A failure is in the bill, and the same job resumes.
     */
    public MultiTableBill load() {
        Tables tables = find(TableAction.LOAD);
        MultiTableBill loaded = lading.run(() -> {
            List<Loader> loaders =
                    tables.jobs.stream().map(job -> lading.loader(job, true)).toList();
            tables.jobs.forEach(listener::loading);
            return JobLoader.load(loaders, () -> LoadExtension.NONE);
        });
        loaded.bills().forEach(bill -> listener.loaded(tables.jobs.get(tables.names.indexOf(bill.table())), bill));
        return new MultiTableBill(
                loaded.server(),
                loaded.bills(),
                loaded.stoppedAt(),
                loaded.notStarted(),
                tables.notes,
                loaded.elapsed());
    }

    /** Plans each table, with the foreign keys judged on the result of the whole job. Writes nothing. */
    public JobReport plan() {
        return inspect(TableAction.PLAN);
    }

    /** Compares each table with its files. Writes nothing. */
    public JobReport verify() {
        return inspect(TableAction.VERIFY);
    }

    /** Nothing is written, so one table's refusal need not hide the next one's. */
    private JobReport inspect(TableAction action) {
        Tables tables = find(action);
        List<Supplier<Forecast>> forecasts = action == TableAction.PLAN
                ? lading.run(() -> JobForecaster.forecast(tables.jobs.stream()
                        .map(job -> lading.loader(job, false))
                        .toList()))
                : List.of();
        JobStatus status = JobStatus.DONE;
        List<JobReport> reports = new ArrayList<>();
        List<String> failed = new ArrayList<>();
        for (int i = 0; i < tables.jobs.size() && status != JobStatus.INTERRUPTED; i++) {
            JobReport report = inspect(action, tables, i, forecasts);
            reports.add(report);
            if (!report.status().isSuccess()) {
                status = report.status();
                failed.add(tables.names.get(i));
            }
        }
        Message error = failed.isEmpty()
                ? null
                : Message.of(
                        "Of ", tables.names.size(), " tables, these did not pass: ", String.join(", ", failed), ".");
        return JobReport.of(status, error)
                .with("server", lading.server(whole))
                .withTables(tables.notes, reports, tables.after(reports.size()));
    }

    private JobReport inspect(TableAction action, Tables tables, int index, List<Supplier<Forecast>> forecasts) {
        listener.starting(tables.names.get(index));
        try {
            if (action == TableAction.PLAN) {
                Forecast forecast = lading.run(forecasts.get(index));
                listener.planned(forecast);
                return JobReport.of(forecast);
            }
            Verification verification = lading.verify(tables.jobs.get(index));
            listener.verified(verification);
            return JobReport.of(verification);
        } catch (LadingException e) {
            listener.failed(e);
            return JobReport.of(e).with("table", tables.names.get(index));
        }
    }

    private Tables find(TableAction action) {
        SkippedFiles skipped = new SkippedFiles();
        List<TableJobs.TableFiles> jobs = lading.run(() -> {
            Job all = lading.ofFiles(whole, action == TableAction.LOAD);
            return action == TableAction.VERIFY
                    ? TableJobs.inFileOrder(all, skipped)
                    : TableJobs.inLoadOrder(all, skipped);
        });
        Tables tables = new Tables(
                jobs.stream().map(TableJobs.TableFiles::table).toList(),
                jobs.stream().map(this::tableJob).toList(),
                skipped.notes());
        listener.found(tables.names, tables.notes);
        return tables;
    }

    private LoadJob tableJob(TableJobs.TableFiles files) {
        String table = files.table();
        Options options = whole.options().with(Option.TABLE, TableNames.quoteIfNeeded(table));
        String rejects = options.value(Option.REJECTS).orElse(null);
        if (rejects != null) {
            // A name such as ".." must not lead out of the folder.
            Path folder = Path.of(rejects, table.startsWith(".") ? "table" + table : table);
            options = options.with(Option.REJECTS, folder.toString());
        }
        return whole.copy(options, files.inputs());
    }
}
