package io.lading.internal.load;

import static java.util.Objects.requireNonNull;

import io.lading.Bill;
import io.lading.Forecast;
import io.lading.LadingException;
import io.lading.ProgressListener;
import io.lading.Verification;
import io.lading.internal.cluster.ClusterLoad;
import io.lading.internal.job.Job;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.rejects.TooManyRejects;
import io.lading.internal.server.ServerException;
import io.lading.spi.InputFile;
import java.io.InputStream;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** The way in for every front door. Interrupting the calling thread stops a job, which the same job resumes. */
public final class Loader {
    private Loader() {}

    /** Loads. A failure is part of the bill, and is not thrown. */
    public static Bill load(Job job, InputStream standardInput, ProgressListener progress) {
        return load(job, progress, run -> run.findInput(standardInput));
    }

    /** Loads files that a program has made, in place of the job's inputs. */
    public static Bill load(Job job, List<InputFile> files, ProgressListener progress) {
        return load(job, progress, run -> run.findInput(() -> files));
    }

    /**
     * Loads with a cluster's help.
     *
     * @param files stand in for the job's inputs, unless there are none
     */
    public static Bill load(
            Job job, InputStream standardInput, List<InputFile> files, ClusterLoad spread, ProgressListener progress) {
        return load(job, progress, run -> {
            if (files.isEmpty()) {
                run.findInput(standardInput);
            } else {
                run.findInput(() -> files);
            }
            run.spreadOver(spread);
        });
    }

    private static Bill load(Job job, ProgressListener progress, Consumer<Run> finder) {
        try (Run run = new Run(job, progress)) {
            Standing standing = new Standing(run);
            try {
                finder.accept(run);
                SqoopStagingTable.check(run);
                run.notes().addAll(evolve(run, standing));
                new Voyage(run, standing).sail();
                SqoopStagingTable.clear(run, standing);
                return standing.bill(null);
            } catch (LadingException e) {
                Bill bill = standing.bill(e);
                return e.kind() == LadingException.Kind.REFUSED && mayEvolve(job)
                        ? standing.bill(new Growth(run).advise(requireNonNull(bill.failure()), bill.firstRejects()))
                        : bill;
            }
        }
    }

    private static boolean mayEvolve(Job job) {
        return job.sqoop().procedure() == null && !job.reading().followsSqoop();
    }

    private static List<String> evolve(Run run, Standing standing) {
        try {
            return new Growth(run).apply();
        } catch (TooManyRejects e) {
            throw standing.refusal(e);
        }
    }

    /** Reads and checks the whole input, and writes nothing. */
    public static Forecast plan(Job job, InputStream standardInput, ProgressListener progress) {
        return plan(job, standardInput, progress, List.of());
    }

    /** The same for one of several tables, where those in {@code loadedFirst} will have changed by its turn. */
    public static Forecast plan(
            Job job, InputStream standardInput, ProgressListener progress, List<String> loadedFirst) {
        return inspect(
                job,
                standardInput,
                progress,
                (run, site) -> run.surveyingIfNeeded(new Forecaster(run, site, loadedFirst)::forecast));
    }

    /** Compares every value of the input with the table. */
    public static Verification verify(Job job, InputStream standardInput, ProgressListener progress) {
        return inspect(job, standardInput, progress, (run, site) -> {
            run.stopEvolving();
            return new Verifier(run, site).alone();
        });
    }

    private static <T> T inspect(
            Job job, InputStream standardInput, ProgressListener progress, BiFunction<Run, Site, T> work) {
        try (Run run = new Run(job, progress)) {
            run.findInput(standardInput);
            try (Site site = Site.open(run)) {
                return work.apply(run, site);
            } catch (ServerException e) {
                throw e.explained();
            }
        }
    }
}
