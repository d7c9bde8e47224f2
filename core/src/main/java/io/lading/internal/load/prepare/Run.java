package io.lading.internal.load.prepare;

import io.lading.Mode;
import io.lading.ProgressListener;
import io.lading.Step;
import io.lading.WrongCallException;
import io.lading.internal.cluster.CheckedClusterRows;
import io.lading.internal.cluster.ClusterLoad;
import io.lading.internal.job.Job;
import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.Tuning;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.mapping.MergeRules;
import io.lading.internal.mapping.SqlNames;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.TypeInference;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.server.Procedure;
import io.lading.internal.server.Session;
import io.lading.internal.source.file.Archives;
import io.lading.internal.source.file.Inputs;
import io.lading.internal.source.file.SkippedFiles;
import io.lading.internal.value.ColumnInference;
import io.lading.internal.verify.Comparison;
import io.lading.internal.write.Throttle;
import io.lading.spi.InputFile;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call's input, means and lessons, which outlast its attempts. */
public final class Run implements AutoCloseable {
    /** How many sorters share the memory while input and table are compared. */
    public static final int COMPARISON_SORTERS = 3;

    private static final long SORT_BYTES = 160L << 20;
    private static final long LEAST_SORT_BYTES = 64L << 10;
    private static final int MOST_READERS = 8;

    private final Job job;
    private ClusterLoad.Terms terms = ClusterLoad.Terms.NONE;
    private final ProgressListener listener;
    private final ScratchFolder scratch;
    private final WorkerPool workers;
    private final Throttle pace;
    private final String id = Fingerprint.fresh();
    private final Instant started = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    private final Set<ReplanReason> setbacks = EnumSet.noneOf(ReplanReason.class);
    private final List<String> notes = new ArrayList<>();
    private List<InputFile> files = List.of();
    private String table = "";
    private boolean surveysAll;
    private boolean evolved;
    private @Nullable Map<String, ColumnInference> surveys;
    private @Nullable Checked checked;
    private @Nullable ClusterLoad spread;
    private @Nullable CheckedClusterRows manifest;
    private List<Object> manifestMadeFrom = List.of();

    public Run(Job job, ProgressListener listener) {
        this.job = job;
        this.listener = listener;
        Tuning tuning = job.tuning();
        scratch = new ScratchFolder(tuning.tempFolder());
        int cores = Runtime.getRuntime().availableProcessors();
        workers = new WorkerPool("reader", Math.min(MOST_READERS, tuning.threads() > 0 ? tuning.threads() : cores));
        pace = new Throttle(tuning, listener);
    }

    /** Finds the files, and spools standard input. */
    public void findInput(InputStream standardInput) {
        SkippedFiles skipped = new SkippedFiles();
        findInput(() -> Archives.expand(Inputs.of(job, standardInput, scratch::folder, skipped), skipped));
        notes.addAll(PartialInputCheck.run(job, files, skipped));
    }

    public void findInput(Supplier<List<InputFile>> finder) {
        String procedure = job.sqoop().procedure();
        table = procedure != null ? Procedure.tableName(procedure) : Objects.toString(job.table(), "");
        MergeRules.checkOptions(job.writing());
        if (procedure == null && job.table() == null && job.inputs().contains("-")) {
            throw new WrongCallException("Standard input has no name to lend the table. Name it with --table.");
        }
        files = finder.get();
        if (procedure == null) {
            table = SqlNames.table(job.table(), files);
        }
    }

    /** Has a cluster make the passes over the input, if it can reach it. */
    public void spreadOver(ClusterLoad cluster) {
        terms = cluster.terms();
        String obstacle = cluster.reach(files);
        if (obstacle == null) {
            spread = cluster;
        } else {
            notes.add(obstacle + " One process read the input.");
            listener.say(obstacle + " One process reads the input.");
        }
    }

    @Nullable
    ClusterLoad spread() {
        return spread;
    }

    /** The rows as a cluster has checked them, with any key that a plan could sort by; null if there is no cluster. */
    @Nullable
    public CheckedClusterRows manifest(Cargo cargo, Session session) {
        if (spread == null) {
            return null;
        }
        List<Object> madeFrom = List.of(
                cargo.meaning(job),
                cargo.isNew(),
                cargo.input().files(),
                cargo.input().now(),
                surveysAll);
        if (manifest == null || !madeFrom.equals(manifestMadeFrom)) {
            dropManifest();
            List<String> key = cargo.rule().key().isEmpty()
                    ? cargo.table().primaryKey()
                    : cargo.rule().key();
            listener.step(Step.CHECKING, 0);
            manifest = spread.check(
                    cargo.encoding().sortedBy(cargo.input().commonColumns().containsAll(key) ? key : List.of()),
                    cargo.surveys(),
                    session);
            manifestMadeFrom = madeFrom;
        }
        return manifest;
    }

    public void dropManifest() {
        if (manifest != null) {
            dropChecked();
            manifest.close();
            manifest = null;
        }
    }

    public ClusterLoad.Terms terms() {
        return terms;
    }

    public Job job() {
        return job;
    }

    public ProgressListener listener() {
        return listener;
    }

    public WorkerPool workers() {
        return workers;
    }

    public Throttle pace() {
        return pace;
    }

    public String id() {
        return id;
    }

    Instant started() {
        return started;
    }

    public List<InputFile> files() {
        return files;
    }

    /** Empty until it is known. */
    public String table() {
        return table;
    }

    /** Sentences on what was done before the first attempt. */
    public List<String> notes() {
        return notes;
    }

    public Set<ReplanReason> setbacks() {
        return setbacks;
    }

    /** A sorter with one of {@code parts} equal parts of the memory for sorting. */
    public Sorter sorter(int parts) {
        return new Sorter(scratch, workers, Math.max(LEAST_SORT_BYTES, sortBytes() / parts));
    }

    long sortBytes() {
        long wanted = job.tuning().memoryBytes() > 0 ? job.tuning().memoryBytes() : SORT_BYTES;
        return Math.min(wanted, Runtime.getRuntime().maxMemory() / 2);
    }

    public Comparison comparison(Session session, RowEncoding encoding) {
        return new Comparison(session, encoding, workers, () -> sorter(COMPARISON_SORTERS), listener);
    }

    /** Runs {@code work} again, with the whole input surveyed, if it meets a value that needs that. */
    public <T> T surveyingIfNeeded(Supplier<T> work) {
        try {
            return work.get();
        } catch (ReplanException e) {
            if (e.reason() != ReplanReason.NEEDS_FULL_SCAN) {
                throw e;
            }
            surveyAll();
            return work.get();
        }
    }

    public boolean mayEvolve() {
        return job.writing().evolve() && job.writing().mode() != Mode.DELETE && !evolved;
    }

    /** From here on, the table is taken as it is. */
    public void stopEvolving() {
        evolved = true;
    }

    public void surveyAll() {
        surveysAll = true;
    }

    /** Where a load that has rejected nothing yet keeps its rejects. */
    public Path rejectsFolder(String loadId) {
        Path given = job.writing().rejectsFolder();
        String time =
                DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).format(started.atOffset(ZoneOffset.UTC));
        return given != null
                ? given
                : Path.of(
                        RejectLog.DEFAULT_PARENT,
                        table.replaceAll("[^\\p{L}\\p{N}_]", "_") + "-" + time + "-" + loadId.substring(0, 6));
    }

    public boolean surveysAll() {
        return surveysAll;
    }

    /** What every cell looks like, by column. The input is read for it once. */
    Map<String, ColumnInference> surveys(MappedInput input) {
        if (surveys == null || !surveys.keySet().containsAll(input.columns())) {
            surveys = spread != null
                    ? spread.survey(input, job.values())
                    : new TypeInference(input, job.values())
                            .read(input, Long.MAX_VALUE, workers, StepProgress.start(listener, Step.INFERRING_TYPES))
                            .surveys();
        }
        return surveys;
    }

    void adopt(Map<String, ColumnInference> complete) {
        surveys = complete;
    }

    /** The checked rows of an earlier attempt, if they were made from the same things, or else new ones. */
    public Checked checked(List<Object> madeFrom, Function<List<Object>, Checked> maker) {
        if (checked == null || !checked.madeFrom().equals(madeFrom)) {
            dropChecked();
            checked = maker.apply(madeFrom);
        }
        return checked;
    }

    /** Frees the disk that the sorted rows take. */
    public void dropChecked() {
        if (checked != null) {
            checked.close();
            checked = null;
        }
    }

    @Override
    public void close() {
        dropChecked();
        dropManifest();
        pace.close();
        workers.close();
        workers.awaitEnd();
        scratch.close();
    }
}
