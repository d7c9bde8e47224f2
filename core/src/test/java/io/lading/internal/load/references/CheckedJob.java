package io.lading.internal.load.references;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.ProgressListener;
import io.lading.internal.job.Job;
import io.lading.internal.load.context.GroupConnection;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.ReplanHistory;
import io.lading.internal.load.context.Resources;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.prepare.InputPreparer;
import io.lading.internal.load.prepare.InputRows;
import io.lading.internal.load.prepare.LocalPasses;
import io.lading.internal.load.prepare.PreparedInput;
import io.lading.internal.options.JobServers;
import io.lading.internal.options.Jobs;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import io.lading.internal.source.FileSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A job's tables and inputs under a {@link ReferenceCheck}, with its answers in forms that are easy to compare. */
final class CheckedJob implements AutoCloseable {
    /** @param options such as {@code mode=sync newer=v} */
    record TableInput(String table, String options, String fileName, String text) {
        static TableInput csv(String table, String options, String... lines) {
            return new TableInput(table, options, table + ".csv", String.join("\n", lines) + "\n");
        }

        static TableInput json(String table, String options, String... lines) {
            return new TableInput(
                    table, options, table + ".jsonl", String.join("\n", lines).replace('\'', '"') + "\n");
        }
    }

    final Map<String, JobTable> tables = new LinkedHashMap<>();
    final ReferenceCheck check;
    private final Resources resources;
    private final TargetConnection target;

    CheckedJob(String url, Path folder, List<TableInput> inputs) throws IOException {
        List<Job> jobs = new ArrayList<>();
        for (TableInput input : inputs) {
            Options options = Options.NONE.with(Option.TABLE, input.table()).with(Option.MAX_REJECTS, "100%");
            for (String option : input.options().split(" ")) {
                String[] parts = option.split("=", 2);
                options = options.plus(parts[0], parts[1], List.of(Option.values()));
            }
            Path file = Files.writeString(folder.resolve(input.fileName()), input.text());
            jobs.add(Jobs.from(
                    options,
                    List.of(file.toString()),
                    JobServers.login(url, options, null, Map.of(), false),
                    Map.of()));
        }
        resources = new Resources(jobs.get(0), ProgressListener.NONE);
        List<LoadContext> contexts = jobs.stream()
                .map(job -> LoadContext.of(
                        job,
                        job.table(),
                        FileSource.of(job, InputStream.nullInputStream(), () -> folder),
                        resources,
                        ProgressListener.NONE))
                .toList();
        target = GroupConnection.open(contexts.subList(0, 1)).targets().get(0);
        for (LoadContext context : contexts) {
            PreparedInput input =
                    new InputPreparer(context, target, new LocalPasses(context), ReplanHistory.NONE).forLoading();
            tables.put(context.table(), new JobTable(context, target, input));
        }
        check = new ReferenceCheck(List.copyOf(tables.values()));
    }

    /** The lines of the table's input that are rejected as orphans. */
    List<Long> orphans(String table) {
        JobTable each = tables.get(table);
        List<Long> lines = new ArrayList<>();
        try (InputRows rows = LocalPasses.checkAll(each.context(), each.input());
                InputRows judged = check.withOrphansRejected(each, rows);
                RowStream stream = judged.open()) {
            for (Row row = stream.next(); row != null; row = stream.next()) {
                if (row.layout() == Row.REJECTED && row.reject("").reason().contains("foreign key")) {
                    lines.add(row.line());
                }
            }
            assertThat(judged.check().rows()).isEqualTo(rows.check().rows());
            assertThat(judged.check().badRows()).isEqualTo(rows.check().badRows() + lines.size());
            assertThat(judged == rows).isEqualTo(lines.isEmpty());
        }
        return lines;
    }

    /** Each key as {@code table.column}. */
    List<String> stranded(String table) {
        return check.strandedThrough(tables.get(table)).stream()
                .map(key -> key.child().replaceAll(".*\\.|`", "") + "." + String.join(",", key.childColumns()))
                .sorted()
                .toList();
    }

    boolean hasChildAboveParent(String table) {
        return check.hasChildAboveParent(tables.get(table));
    }

    boolean mustRemoveFirst(String table) {
        return check.mustRemoveFirst(tables.get(table));
    }

    String notes() {
        return check.notes().stream().map(Message::toString).collect(Collectors.joining("\n"));
    }

    /** How many statements the session has run. */
    long statements() {
        return Long.parseLong(target.session()
                .rows("SHOW SESSION STATUS LIKE 'Questions'")
                .get(0)
                .get(1));
    }

    long rowsScanned() {
        return target
                .session()
                .rows("SHOW SESSION STATUS WHERE Variable_name IN ('Handler_read_next', 'Handler_read_rnd_next')")
                .stream()
                .mapToLong(row -> Long.parseLong(row.get(1)))
                .sum();
    }

    @Override
    public void close() {
        check.close();
        target.sessions().close();
        resources.close();
    }
}
