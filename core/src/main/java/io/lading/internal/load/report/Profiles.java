package io.lading.internal.load.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lading.Bill;
import io.lading.LadingException;
import io.lading.Profile;
import io.lading.ProgressListener;
import io.lading.Step;
import io.lading.internal.job.Job;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.row.EncodedRows;
import io.lading.internal.row.PassCounts;
import io.lading.internal.row.Row;
import io.lading.internal.row.StepProgress;
import io.lading.internal.server.ServerException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers a load's {@link Profile}. */
public final class Profiles {
    private Profiles() {}

    /** That of a load whose rows are written. A report's charts take one more pass over the input. */
    public static Profile of(Job job, Cargo cargo, PassCounts tally, RejectLog rejects) {
        Profile figures = requireNonNullElse(tally.profile(), new Profile(0, List.of(), List.of()));
        if (!job.writing().report()) {
            return figures;
        }
        Causes causes = new Causes();
        try (Run run = new Run(job, ProgressListener.NONE)) {
            rejects.each(causes::add);
            figures = charted(run, cargo, row -> {});
        } catch (LadingException e) {
            // Every row is written, and a report without its charts is no reason to fail the load.
        }
        return explained(job, cargo, figures, causes);
    }

    /**
     * Reads the whole input of a load that its bad rows stopped, so that a report can show them all. Writes nothing.
     *
     * @return null if the input cannot be read again
     */
    public static @Nullable Profile ofRefused(Job job, Bill bill, ProgressListener progress) {
        if (job.inputs().stream().anyMatch(Profiles::isStream)) {
            return null;
        }
        try (Run run = new Run(job, progress)) {
            run.findInput(InputStream.nullInputStream());
            try (Site site = Site.open(run)) {
                return run.surveyingIfNeeded(() -> {
                    Cargo cargo = Cargo.of(run, site, true);
                    Causes causes = new Causes();
                    Profile figures = charted(run, cargo, row -> {
                        if (row.shape() == Row.REJECTED) {
                            causes.add(row.reject(cargo.input().fileName(row.file())));
                        }
                    });
                    causes.addOthers(bill.firstRejects());
                    return explained(job, cargo, figures, causes);
                });
            }
        } catch (LadingException | ServerException e) {
            return null;
        }
    }

    private static boolean isStream(String input) {
        Path path = Path.of(input);
        return input.equals("-")
                || path.startsWith("/dev/fd")
                || path.startsWith("/dev/stdin")
                || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
    }

    private static Profile charted(Run run, Cargo cargo, Consumer<Row> reader) {
        EncodedRows rows = cargo.encoding().charted().open(run.workers());
        StepProgress.start(run.listener(), Step.PROFILING).drain(rows, reader);
        return requireNonNull(rows.tally().profile());
    }

    private static Profile explained(Job job, Cargo cargo, Profile figures, Causes causes) {
        TypeReasons reasons = new TypeReasons(job, cargo);
        List<Profile.Column> columns = figures.columns().stream()
                .map(column -> column.because(reasons.of(column)))
                .toList();
        return new Profile(figures.rows(), columns, causes.commonestFirst());
    }
}
