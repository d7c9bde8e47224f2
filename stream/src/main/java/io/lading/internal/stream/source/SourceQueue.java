package io.lading.internal.stream.source;

import io.lading.RefusedException;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.stream.offset.StreamInput.SeenFile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A stream's sources in their order. It remembers those that are done, for a server may lose their commits. */
final class SourceQueue implements AutoCloseable {
    private static final int MOST_REMEMBERED = 256;

    private final LineInput input;
    private final @Nullable FileWatcher watcher;

    /** The first is the one that is being read. */
    private final Deque<SourceRun> pending = new ArrayDeque<>();

    private final Deque<SourceRun> done = new ArrayDeque<>();
    private long lastCommitForgotten;
    private boolean rotatedBeforeStart;

    SourceQueue(LineInput input) {
        this.input = input;
        watcher = input.follows() && input.path() != null ? new FileWatcher(input.path()) : null;
        if (watcher == null) {
            pending.add(new SourceRun(input));
        }
    }

    /** Has these read before the followed file. */
    void startWith(List<LineInput> rotated) {
        for (LineInput file : rotated) {
            SeenFile seen = file.file();
            if (watcher != null && seen != null && !watcher.holds(seen)) {
                pending.add(new SourceRun(file));
                rotatedBeforeStart = true;
            }
        }
    }

    /** The source to read; null at the end, to which a followed file never comes. */
    @Nullable
    SourceRun current() {
        while (pending.isEmpty() && watcher != null) {
            FollowedFile file = watcher.next();
            if (file == null) {
                WorkerPool.sleep(FileWatcher.BETWEEN_LOOKS);
            } else {
                if (rotatedBeforeStart) {
                    file.arrived(LineSource.Arrival.ROTATED);
                    rotatedBeforeStart = false;
                }
                pending.add(new SourceRun(file));
            }
        }
        return pending.peek();
    }

    /** @param forgotten gets the partition of a source that is too old to be read again */
    void finishCurrent(long writersLastCommit, Consumer<String> forgotten) {
        SourceRun run = pending.remove();
        run.lastCommit = writersLastCommit;
        run.source.release();
        done.add(run);
        if (done.size() > MOST_REMEMBERED) {
            SourceRun oldest = done.remove();
            lastCommitForgotten = oldest.lastCommit;
            String partition = oldest.partition;
            if (partition != null && done.stream().noneMatch(other -> partition.equals(other.partition))) {
                forgotten.accept(partition);
            }
        }
    }

    /** Whether a source that is done has lost commits. */
    boolean isBehind(long writersLastCommit) {
        return !done.isEmpty() && done.getLast().lastCommit > writersLastCommit;
    }

    /** Puts back the sources that have lost commits, and returns all that are to be read now, the last first. */
    List<SourceRun> rewindTo(long writersLastCommit, Set<String> rewound) {
        if (lastCommitForgotten > writersLastCommit) {
            throw new RefusedException(
                    "The server has lost the events of more than " + MOST_REMEMBERED + " rotations of " + input.name()
                            + ". Stream the rotated files in their order, and then start this stream again.");
        }
        while (isBehind(writersLastCommit) || done.stream().anyMatch(run -> isOnlyRunOf(run, rewound))) {
            pending.forEach(SourceRun::lostAllCommits);
            pending.addFirst(done.removeLast());
        }
        Deque<SourceRun> reversed = new ArrayDeque<>();
        pending.forEach(reversed::addFirst);
        return List.copyOf(reversed);
    }

    /** A source that had nothing left to do can still lose the commits of an earlier run. */
    private boolean isOnlyRunOf(SourceRun run, Set<String> partitions) {
        String partition = run.partition;
        return partition != null
                && partitions.contains(partition)
                && pending.stream().noneMatch(other -> partition.equals(other.partition));
    }

    @Override
    public void close() {
        pending.forEach(run -> run.source.release());
        if (watcher != null) {
            watcher.close();
        }
    }
}
