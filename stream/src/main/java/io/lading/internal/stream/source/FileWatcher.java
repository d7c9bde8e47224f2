package io.lading.internal.stream.source;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.source.file.ReadFailure;
import io.lading.internal.stream.offset.StreamInput.SeenFile;
import io.lading.internal.stream.source.LineSource.Arrival;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Opens each file that takes a followed name. It has a thread of its own, since the stream's may be waiting for the server
 * through any number of rotations.
 */
final class FileWatcher implements AutoCloseable {
    static final Duration POLL_INTERVAL = Duration.ofMillis(25);

    private final Path path;

    /** Counts the files that get the name, also those that lose it again between two polls. Null if the system cannot. */
    private final @Nullable WatchService creations;

    private final Thread thread = new Thread(this::watch, "lading-follow");

    /** The contents that have not been handed out, in their order. */
    private final List<FollowedFile> waiting = new ArrayList<>();

    /** The keys of the files that were there at the start, or have been opened. */
    private final Set<String> accountedFor = new HashSet<>();

    private @Nullable FollowedFile latest;
    private @Nullable FollowedFile handedOut;
    private int unopened;
    private boolean closed;

    FileWatcher(Path path) {
        this.path = path;
        if (FileByteSource.compressionOf(path) != null) {
            throw new WrongCallException(
                    Message.of(path + " is compressed, so it cannot be followed. Leave ", Option.FOLLOW, " out."));
        }
        RotatedFiles.beside(path).forEach(this::accountFor);
        try {
            poll();
            if (latest == null) {
                throw new NoSuchFileException(path.toString());
            }
        } catch (IOException e) {
            throw ReadFailure.of(path.toString(), e);
        }
        unopened = 0;
        creations = watchCreations(RotatedFiles.folderOf(path));
        thread.setDaemon(true);
        thread.start();
    }

    private static @Nullable WatchService watchCreations(Path folder) {
        try {
            WatchService service = folder.getFileSystem().newWatchService();
            try {
                // Linux merges equal events that follow each other, so the deletions between them are asked for too.
                folder.register(service, ENTRY_CREATE, ENTRY_DELETE);
                return service;
            } catch (IOException e) {
                service.close();
                throw e;
            }
        } catch (IOException unwatchable) {
            return null;
        }
    }

    private void watch() {
        try {
            while (true) {
                if (creations == null) {
                    Thread.sleep(POLL_INTERVAL.toMillis());
                } else {
                    count(creations.poll(POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS));
                }
                try {
                    poll();
                } catch (IOException | LadingException e) {
                    // The reading thread polls too, and reports a failure that lasts.
                }
            }
        } catch (InterruptedException | ClosedWatchServiceException e) {
            // It has been closed.
        }
    }

    private synchronized void count(@Nullable WatchKey key) {
        if (key != null) {
            for (WatchEvent<?> event : key.pollEvents()) {
                if (event.kind() == ENTRY_CREATE && event.context().equals(path.getFileName())) {
                    unopened += event.count();
                }
            }
            key.reset();
        }
    }

    /** Notes what has become of the file that has the name, and opens any new content. */
    synchronized void poll() throws IOException {
        FollowedFile before = latest;
        if (before != null) {
            before.refresh();
        }
        SeenFile now = closed ? null : RotatedFiles.describe(path);
        boolean sameFile =
                now != null && before != null && now.key().equals(before.file().key());
        if (now == null || (before != null && sameFile && !before.wasEmptied())) {
            return;
        }
        RandomAccessFile file = open(now);
        if (file != null) {
            latest = follow(now, file);
            waiting.add(latest);
            unopened -= sameFile ? 0 : 1;
        }
    }

    private FollowedFile follow(SeenFile seen, RandomAccessFile file) throws IOException {
        accountFor(seen);
        FollowedFile followed = new FollowedFile(this, path, seen, file);
        followed.refresh();
        return followed;
    }

    synchronized void accountFor(SeenFile file) {
        accountedFor.add(file.key());
    }

    /** Null if the name has gone to another file, or to none. */
    static @Nullable RandomAccessFile open(SeenFile seen) throws IOException {
        RandomAccessFile file = null;
        FileNotFoundException failure = null;
        try {
            file = new RandomAccessFile(seen.path(), "r");
        } catch (FileNotFoundException e) {
            failure = e;
        }
        SeenFile now = RotatedFiles.describe(Path.of(seen.path()));
        boolean same = now != null && now.key().equals(seen.key());
        if (same && failure != null) {
            throw failure;
        }
        if (!same && file != null) {
            file.close();
        }
        return same ? file : null;
    }

    /** Until a new file has content, the writer may not have left the old one. */
    synchronized boolean hasSuccessor(FollowedFile file) {
        return file != handedOut || waiting.stream().anyMatch(FollowedFile::hasContent);
    }

    /** Whether it has opened this file, or will hand it out. */
    synchronized boolean holds(SeenFile file) {
        return waiting.stream().anyMatch(other -> other.file().key().equals(file.key()));
    }

    /** The content after the last that it handed out; null if none has come yet. */
    synchronized @Nullable FollowedFile next() {
        try {
            count(creations == null ? null : creations.poll());
            poll();
            if (unopened > 0 && handedOut != null) {
                openMissed(handedOut.renamed());
            }
        } catch (IOException e) {
            throw ReadFailure.of(path.toString(), e);
        }
        if (waiting.isEmpty()) {
            return null;
        }
        FollowedFile file = waiting.remove(0);
        if (handedOut != null) {
            file.arrived(handedOut.wasKept() ? Arrival.ROTATED : Arrival.REPLACED);
        }
        handedOut = file;
        return file;
    }

    /**
     * Files that had the name only between two polls are those that are new in the folder and named like the one before,
     * if their number is right.
     */
    private void openMissed(@Nullable SeenFile before) throws IOException {
        List<SeenFile> beside = RotatedFiles.beside(path);
        List<SeenFile> missed = beside.stream()
                .filter(file -> !accountedFor.contains(file.key()) && !RotatedFiles.isCompressed(file))
                .filter(file -> before != null
                        && RotatedFiles.areOfOneSeries(file, before)
                        && file.modifiedMicros() >= before.modifiedMicros())
                .toList();
        List<SeenFile> inOrder = beside.stream()
                .filter(file -> missed.contains(file) || holds(file))
                .sorted(Comparator.comparingLong(SeenFile::modifiedMicros))
                .toList();
        boolean allFound = missed.size() == unopened
                && RotatedFiles.haveAnOrder(inOrder)
                && waiting.stream().filter(file -> file != latest).count() == inOrder.size() - missed.size();
        for (int place = 0; allFound && place < inOrder.size(); place++) {
            SeenFile seen = inOrder.get(place);
            if (missed.contains(seen)) {
                RandomAccessFile file = open(seen);
                allFound = file != null;
                if (file != null) {
                    waiting.add(place, follow(seen, file));
                }
            }
        }
        if (!allFound) {
            throw new RefusedException(
                    path + " was replaced several times in a moment, so the stream has not seen every"
                            + " file that had the name. Stream the rotated files in their order, and then start this stream again.");
        }
        unopened = 0;
    }

    @Override
    public synchronized void close() {
        closed = true;
        thread.interrupt();
        waiting.forEach(FollowedFile::release);
        if (handedOut != null) {
            handedOut.release();
        }
        try {
            if (creations != null) {
                creations.close();
            }
        } catch (IOException e) {
            throw ReadFailure.of(path.toString(), e);
        }
    }
}
