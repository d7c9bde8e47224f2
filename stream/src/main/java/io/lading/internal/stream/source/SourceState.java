package io.lading.internal.stream.source;

import org.jspecify.annotations.Nullable;

/** What this run knows of one source, and needs if it has to read that source again. */
final class SourceState {
    private static final long NEVER = -1;
    private static final long STILL_TO_DO = Long.MAX_VALUE;

    final LineSource source;

    /** The name that its first change gives it; null until that has been read. */
    private @Nullable String contentName;

    private @Nullable String partition;
    private long lastCommit;
    /** The writer's last commit when the source's stored offset was set back to its start. */
    private long restartedAfter = NEVER;

    SourceState(LineSource source) {
        this.source = source;
    }

    void identify(String name) {
        contentName = name;
    }

    boolean hasOtherContent(String name) {
        return contentName != null && !contentName.equals(name);
    }

    void assign(String claimed) {
        partition = claimed;
    }

    /** Null until it is claimed. */
    @Nullable
    String partition() {
        return partition;
    }

    void finish(long writersLastCommit) {
        lastCommit = writersLastCommit;
        source.release();
    }

    /** The writer's last commit once all of its events were in. */
    long lastCommit() {
        return lastCommit;
    }

    /** Whatever offset is stored is not this source's. */
    void startOver() {
        restartedAfter = STILL_TO_DO;
    }

    void restarted(long writersLastCommit) {
        restartedAfter = writersLastCommit;
    }

    /** A server that has lost all commits since the restart may have lost the restart too. */
    boolean mustRestart(long writersLastCommit) {
        return writersLastCommit <= restartedAfter;
    }

    void lostAllCommits() {
        if (restartedAfter != NEVER) {
            startOver();
        }
    }
}
