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
    private static final int MAX_REMEMBERED = 256;

    private final LineInput input;
    private final @Nullable FileWatcher watcher;

    /** The first is the one that is being read. */
    private final Deque<SourceState> pending = new ArrayDeque<>();

    private final Deque<SourceState> done = new ArrayDeque<>();
    private long lastCommitForgotten;
    private boolean rotatedBeforeStart;

    SourceQueue(LineInput input) {
        this.input = input;
        watcher = input.follows() && input.path() != null ? new FileWatcher(input.path()) : null;
        if (watcher == null) {
            pending.add(new SourceState(input));
        }
    }

    /** Has these read before the followed file. */
    void startWith(List<LineInput> rotated) {
        for (LineInput file : rotated) {
            SeenFile seen = file.file();
            if (watcher != null && seen != null && !watcher.holds(seen)) {
                pending.add(new SourceState(file));
                rotatedBeforeStart = true;
            }
        }
    }

    /** The source to read; null at the end, to which a followed file never comes. */
    @Nullable
    SourceState current() {
        while (pending.isEmpty() && watcher != null) {
            FollowedFile file = watcher.next();
            if (file == null) {
                WorkerPool.sleep(FileWatcher.POLL_INTERVAL);
            } else {
                if (rotatedBeforeStart) {
                    file.arrived(LineSource.Arrival.ROTATED);
                    rotatedBeforeStart = false;
                }
                pending.add(new SourceState(file));
            }
        }
        return pending.peek();
    }

    /** @param forgotten gets the partition of a source that is too old to be read again */
    void finishCurrent(long writersLastCommit, Consumer<String> forgotten) {
        SourceState state = pending.remove();
        state.finish(writersLastCommit);
        done.add(state);
        if (done.size() > MAX_REMEMBERED) {
            SourceState oldest = done.remove();
            lastCommitForgotten = oldest.lastCommit();
            String partition = oldest.partition();
            if (partition != null && done.stream().noneMatch(other -> partition.equals(other.partition()))) {
                forgotten.accept(partition);
            }
        }
    }

    /** Whether a source that is done has lost commits. */
    boolean isBehind(long writersLastCommit) {
        return !done.isEmpty() && done.getLast().lastCommit() > writersLastCommit;
    }

    /** Puts back the sources that have lost commits, and returns all that are to be read now, the last first. */
    List<SourceState> rewindTo(long writersLastCommit, Set<String> rewound) {
        if (lastCommitForgotten > writersLastCommit) {
            throw new RefusedException(
                    "The server has lost the events of more than " + MAX_REMEMBERED + " rotations of " + input.name()
                            + ". Stream the rotated files in their order, and then start this stream again.");
        }
        while (isBehind(writersLastCommit) || done.stream().anyMatch(state -> isOnlySourceOf(state, rewound))) {
            pending.forEach(SourceState::lostAllCommits);
            pending.addFirst(done.removeLast());
        }
        Deque<SourceState> reversed = new ArrayDeque<>();
        pending.forEach(reversed::addFirst);
        return List.copyOf(reversed);
    }

    /** A source that had nothing left to do can still lose the commits of an earlier run. */
    private boolean isOnlySourceOf(SourceState state, Set<String> partitions) {
        String partition = state.partition();
        return partition != null
                && partitions.contains(partition)
                && pending.stream().noneMatch(other -> partition.equals(other.partition()));
    }

    @Override
    public void close() {
        pending.forEach(state -> state.source.release());
        if (watcher != null) {
            watcher.close();
        }
    }
}
