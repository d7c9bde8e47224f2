package io.lading.internal.load.context;

import io.lading.ProgressListener;
import io.lading.internal.job.Job;
import io.lading.internal.job.ServerAddress;
import io.lading.internal.job.Tuning;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.server.Sessions;
import io.lading.internal.write.Throttle;

/** The threads, memory, temporary disk and write rate of one job, which all its tables and attempts share. */
public final class Resources implements AutoCloseable {
    /** How many sorters share the memory while input and table are compared. */
    public static final int COMPARISON_SORTERS = 3;

    private static final long SORT_BYTES = 160L << 20;
    private static final long MIN_SORT_BYTES = 64L << 10;
    private static final int MAX_READERS = 8;

    private final ServerAddress server;
    private final ScratchFolder scratch;
    private final WorkerPool readers;
    private final Throttle throttle;
    private final long sortBytes;

    public Resources(Job job, ProgressListener listener) {
        Tuning tuning = job.tuning();
        int threads =
                tuning.threads() > 0 ? tuning.threads() : Runtime.getRuntime().availableProcessors();
        server = job.target();
        scratch = new ScratchFolder(tuning.tempFolder());
        readers = new WorkerPool("reader", Math.min(MAX_READERS, threads));
        throttle = new Throttle(tuning, listener);
        sortBytes = Math.min(
                tuning.memoryBytes() > 0 ? tuning.memoryBytes() : SORT_BYTES,
                Runtime.getRuntime().maxMemory() / 2);
    }

    /** A group of connections to the job's server, which open as they are needed. The caller closes it. */
    Sessions connections() {
        return new Sessions(server);
    }

    public ScratchFolder scratch() {
        return scratch;
    }

    /** The threads that parse, check and sort. */
    public WorkerPool readers() {
        return readers;
    }

    public Throttle throttle() {
        return throttle;
    }

    public long sortBytes() {
        return sortBytes;
    }

    /** A sorter that takes its share of the memory, where so many work at once. */
    public Sorter sorter(int sortersAtOnce) {
        return new Sorter(scratch, readers, Math.max(MIN_SORT_BYTES, sortBytes / sortersAtOnce));
    }

    @Override
    public void close() {
        throttle.close();
        readers.close();
        readers.awaitEnd();
        scratch.close();
    }
}
