package io.lading.cli;

import io.lading.Bill;
import io.lading.Options;
import io.lading.ProgressListener;
import io.lading.internal.job.Job;
import java.io.InputStream;
import java.util.List;

/** For a program that runs the command line within itself, and has its own way to load. */
public final class Host {
    /** Runs a job, which was made from the options. */
    public interface Loading {
        Bill load(Job job, Options options, InputStream standardInput, ProgressListener progress);
    }

    private Host() {}

    /** Runs a command on the process's streams, which are never taken for a terminal, and returns its exit status. */
    public static int run(List<String> words, Loading loading) {
        Shell shell =
                new Shell(System.getenv(), System.in, Main.utf8(System.out), Main.utf8(System.err), false, loading);
        return new Invocation(words, shell).exitStatus();
    }

    /** What {@code --json} prints for a load. */
    public static String json(Bill bill) {
        return Json.text(Ending.of(bill, null));
    }
}
