package io.lading.internal.load.context;

import io.lading.ProgressListener;
import io.lading.Step;
import io.lading.internal.job.Job;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.TypeInference;
import io.lading.internal.server.Session;
import io.lading.internal.value.infer.ColumnInference;
import io.lading.internal.verify.TableComparison;
import io.lading.internal.write.table.DestinationTable;
import io.lading.spi.Source;
import io.lading.spi.SourcePart;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What stays the same through all attempts at loading one table.
 *
 * @param runId tells this process's entries in the ledger from those of an earlier run of the same load
 * @param started the time that {@code @now} stands for, unless an earlier run is resumed
 * @param destination takes the rows, while {@code table} stays their table's name in bills and ledger
 */
public record LoadContext(
        Job job,
        String table,
        Source source,
        Resources resources,
        ProgressListener listener,
        String runId,
        Instant started,
        DestinationTable destination) {

    public static LoadContext of(Job job, String table, Source source, Resources resources, ProgressListener listener) {
        resources.noteTable(table);
        return new LoadContext(
                job,
                table,
                source,
                resources,
                listener,
                Fingerprint.fresh(),
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                DestinationTable.NAMED);
    }

    public LoadContext withDestination(DestinationTable other) {
        return new LoadContext(job, table, source, resources, listener, runId, started, other);
    }

    public LoadContext withSource(Source other) {
        return new LoadContext(job, table, other, resources, listener, runId, started, destination);
    }

    /** Empty only for {@code --new-files}. */
    public List<SourcePart> files() {
        return source.parts();
    }

    /** What the cells of each column look like, from a pass over at least so many rows. */
    public Map<String, ColumnInference> inferTypes(MappedInput input, long rows) {
        Step step = rows == Long.MAX_VALUE ? Step.INFERRING_TYPES : Step.SAMPLING_TYPES;
        return new TypeInference(input, job.values())
                .read(input, rows, resources.readers(), StepProgress.start(listener, step))
                .inferences();
    }

    /** Compares rows of this encoding with the table. */
    public TableComparison comparison(Session session, RowEncoding encoding) {
        return new TableComparison(
                session, encoding, resources.readers(), () -> resources.sorter(Resources.COMPARISON_SORTERS), listener);
    }

    /** Where a load that has rejected nothing yet keeps its rejects. */
    public Path rejectsFolder(String loadId) {
        Path given = job.writing().rejectsFolder();
        if (given != null) {
            return given;
        }
        String time =
                DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).format(started.atOffset(ZoneOffset.UTC));
        return Path.of(
                RejectLog.DEFAULT_PARENT,
                table.replaceAll("[^\\p{L}\\p{N}_]", "_") + "-" + time + "-" + loadId.substring(0, 6));
    }
}
