package io.lading.internal.load;

import io.lading.Bill;
import io.lading.Forecast;
import io.lading.HistoryEntry;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.Preview;
import io.lading.Profile;
import io.lading.ProgressListener;
import io.lading.RefusedException;
import io.lading.Verification;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.ReplanHistory;
import io.lading.internal.load.context.Resources;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.feed.NewFiles;
import io.lading.internal.load.inspect.Previewer;
import io.lading.internal.load.inspect.TargetProbe;
import io.lading.internal.load.inspect.Verifier;
import io.lading.internal.load.prepare.InputPasses;
import io.lading.internal.load.prepare.InputPreparer;
import io.lading.internal.load.prepare.LocalPasses;
import io.lading.internal.load.report.ProfileCollector;
import io.lading.internal.mapping.MergeRules;
import io.lading.internal.mapping.SqlNames;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.server.catalog.Procedure;
import io.lading.internal.source.FileSource;
import io.lading.internal.source.RereadableSource;
import io.lading.internal.write.table.DestinationTable;
import io.lading.spi.Source;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where the public API enters the pipeline: it opens a job's resources, finds its source and its table's name, and
 * runs a load or one of the jobs that write nothing. Interrupting the calling thread stops a job.
 */
public final class PipelineEntry {
    /** Finds a job's source. What can be read only once is copied into the scratch folder. */
    private interface SourceFinder {
        Source find(ScratchFolder scratch);
    }

    private final Job job;
    private final SourceFinder finder;
    private final HistoryEntry.Kind kind;
    private final ProgressListener listener;
    private DestinationTable destination = DestinationTable.NAMED;

    private PipelineEntry(Job job, SourceFinder finder, HistoryEntry.Kind kind, ProgressListener listener) {
        this.kind = kind;
        this.job = job;
        this.finder = finder;
        this.listener = listener;
    }

    /** For the files that the job names, among which {@code -} stands for {@code standardInput}. */
    public static PipelineEntry ofFiles(Job job, InputStream standardInput, ProgressListener listener) {
        return new PipelineEntry(
                job, scratch -> findFiles(job, standardInput, scratch), HistoryEntry.Kind.LOAD, listener);
    }

    /** For a source that a program has made, in place of the job's inputs. */
    public static PipelineEntry of(Job job, Source source, ProgressListener listener) {
        if (job.feed().newFiles() || job.feed().trailer() != null) {
            throw new WrongCallException(
                    Message.of(Option.NEW_FILES, " and ", Option.TRAILER, " are for a job that names its files."));
        }
        PipelineEntry entry = new PipelineEntry(
                job, scratch -> RereadableSource.of(source, job.reading(), scratch), source.historyKind(), listener);
        if (source instanceof SourceWithDestination directed) {
            entry.destination = directed.destination();
        }
        return entry;
    }

    /** What a job would find on its server. It reads no input. */
    public static TargetProbe probe(Job job) {
        return new PipelineEntry(job, scratch -> Source.of(List.of()), HistoryEntry.Kind.LOAD, ProgressListener.NONE)
                .inspect(TargetProbe::of);
    }

    private static Source findFiles(Job job, InputStream standardInput, ScratchFolder scratch) {
        if (givenTable(job).isEmpty() && job.inputs().contains("-")) {
            throw new WrongCallException(
                    Message.of("Standard input has no name to give the table. Name it with ", Option.TABLE, "."));
        }
        requireTableForNewFiles(job);
        return FileSource.of(job, standardInput, scratch::folder);
    }

    static void requireTableForNewFiles(Job job) {
        if (job.feed().newFiles() && givenTable(job).isEmpty()) {
            throw new WrongCallException(Message.of(
                    Option.NEW_FILES, " needs ", Option.TABLE, ", since the files' names differ from run to run."));
        }
    }

    /** Empty if the table takes its name from the source. */
    private static String givenTable(Job job) {
        String procedure = job.procedure();
        return procedure != null ? Procedure.tableName(procedure) : Objects.toString(job.table(), "");
    }

    /** Loads. A failure is part of the bill, and is not thrown. */
    public Bill load(LoadExtension extension) {
        return JobLoader.load(List.of(this), () -> extension).bills().get(0);
    }

    /** Reads and checks the whole input, and says what a load would do. */
    public Forecast plan() {
        return JobForecaster.forecast(List.of(this)).get(0).get();
    }

    /** Maps the input's fields and shows its first rows. */
    public Preview preview(int rows) {
        return inspect(preparer -> Previewer.preview(preparer, rows));
    }

    /** Compares every value of the input with the table. */
    public Verification verify() {
        return inspect(this::contextOfAllFiles, preparer -> new Verifier(preparer).alone());
    }

    /** The statistics of an input whose bad rows stopped its load; null if it cannot be read again. */
    public @Nullable Profile profileRefused(Bill bill) {
        try {
            return job.inputs().stream().anyMatch(ProfileCollector::isPipe)
                    ? null
                    : inspect(preparer -> ProfileCollector.ofRefusedLoad(preparer, bill));
        } catch (LadingException e) {
            return null;
        }
    }

    /** Runs work that writes nothing, and so takes no lock and is not retried. */
    private <T> T inspect(Function<InputPreparer, T> work) {
        return inspect(this::context, work);
    }

    private <T> T inspect(Function<Resources, LoadContext> contexts, Function<InputPreparer, T> work) {
        try (Resources resources = new Resources(job, listener)) {
            LoadContext context = contexts.apply(resources);
            if (context.files().isEmpty() && job.feed().newFiles()) {
                throw new RefusedException(String.join(", ", job.inputs()) + ": there is no file to read.");
            }
            try (InputPasses passes = new LocalPasses(context)) {
                return TargetConnection.using(
                        context,
                        target -> ReplanHistory.NONE.retryingWithFullScan(
                                history -> work.apply(new InputPreparer(context, target, passes, history))));
            }
        }
    }

    Job job() {
        return job;
    }

    HistoryEntry.Kind kind() {
        return kind;
    }

    ProgressListener listener() {
        return listener;
    }

    String givenTable() {
        return givenTable(job);
    }

    LoadContext context(Resources resources) {
        LoadContext all = contextOfAllFiles(resources);
        return job.feed().newFiles() ? all.withSource(NewFiles.among(all)) : all;
    }

    private LoadContext contextOfAllFiles(Resources resources) {
        MergeRules.checkOptions(job.writing());
        Source source = finder.find(resources.scratch());
        String table = job.procedure() != null ? givenTable(job) : SqlNames.table(job.table(), source.parts());
        return LoadContext.of(job, table, source, resources, listener).withDestination(destination);
    }
}
