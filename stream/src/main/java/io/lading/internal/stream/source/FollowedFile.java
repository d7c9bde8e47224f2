package io.lading.internal.stream.source;

import static io.lading.internal.stream.source.FileByteSource.TAIL_BYTES;
import static io.lading.internal.stream.source.FileByteSource.bytesBefore;

import io.lading.RefusedException;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.source.file.ReadFailure;
import io.lading.internal.stream.offset.StreamInput.SeenFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One of the files that a followed name stands for in turn. It is kept open, so renaming or deleting the file takes nothing from it, and if the file
 * is copied and then emptied, it continues in the copy. Its watcher's lock guards it.
 */
final class FollowedFile implements LineSource {

    /** A writer can keep writing to the old file for a moment after a rotation. */
    private static final Duration AFTER_ROTATION = Duration.ofMillis(250);

    private final FileWatcher watcher;
    private final Path name;
    private final SeenFile seen;

    /** Unlike a channel, it stays open when its thread is interrupted. Null once it is released, or its content is gone. */
    private @Nullable RandomAccessFile file;

    /** How long it was at the last poll, and its last bytes then. A file that was emptied no longer has them there. */
    private long size;

    private byte[] tail = {};
    private boolean emptied;
    private boolean copied;
    private Arrival arrival = Arrival.NAMED;

    FollowedFile(FileWatcher watcher, Path name, SeenFile seen, RandomAccessFile file) {
        this.watcher = watcher;
        this.name = name;
        this.seen = seen;
        this.file = file;
    }

    /** Takes note of what has been added, or of a rewrite. */
    void refresh() throws IOException {
        RandomAccessFile open = file;
        if (open == null) {
            return;
        }
        long length = open.length();
        byte[] grown = length > size ? bytesBefore(open, length, (int) Math.min(length, TAIL_BYTES)) : null;
        if (!hasTail(open)) {
            emptied = true;
            release();
            copied = findAgain();
        } else if (grown != null) {
            size = length;
            tail = grown;
        }
    }

    private boolean hasTail(RandomAccessFile candidate) throws IOException {
        return Arrays.equals(tail, bytesBefore(candidate, size, tail.length));
    }

    /** Opens a file in the same folder that has this content, if there is one. */
    private boolean findAgain() throws IOException {
        for (SeenFile other : RotatedFiles.beside(name)) {
            RandomAccessFile candidate = size > 0 && other.size() >= size ? FileWatcher.open(other) : null;
            if (candidate != null && hasTail(candidate)) {
                file = candidate;
                watcher.accountFor(other);
                return true;
            }
            if (candidate != null) {
                candidate.close();
            }
        }
        return false;
    }

    boolean wasEmptied() {
        return emptied;
    }

    boolean hasContent() {
        return size > 0;
    }

    /** Whether its content is still there under another name. */
    boolean wasKept() {
        return emptied ? copied : renamed() != null;
    }

    /** The file under its new name, if that is in the same folder. */
    @Nullable
    SeenFile renamed() {
        return RotatedFiles.beside(name).stream()
                .filter(other -> other.key().equals(seen.key()))
                .findFirst()
                .orElse(null);
    }

    void arrived(Arrival how) {
        arrival = how;
    }

    @Override
    public Arrival arrival() {
        return arrival;
    }

    @Override
    public SeenFile file() {
        return seen;
    }

    @Override
    public LineReader open(BooleanSupplier stopping) {
        synchronized (watcher) {
            try {
                if (file == null && !findAgain() && size > 0) {
                    throw unread(0);
                }
            } catch (IOException e) {
                throw ReadFailure.of(name.toString(), e);
            }
        }
        return new LineReader(name.toString(), new Reader());
    }

    private RefusedException unread(long position) {
        return new RefusedException("An earlier content of " + name + " has events that are not in, from byte "
                + position
                + " on, and it has since been emptied, compressed or moved away. Stream a copy of it, and any"
                + " files that came after it, before you start this stream again.");
    }

    @Override
    public void release() {
        synchronized (watcher) {
            RandomAccessFile open = file;
            file = null;
            try {
                if (open != null) {
                    open.close();
                }
            } catch (IOException e) {
                throw ReadFailure.of(name.toString(), e);
            }
        }
    }

    /** It ends once a later content has begun, and nothing more has come for a moment. */
    private final class Reader implements ByteSource {
        private long position;
        private boolean waiting;
        private boolean replaced;

        @Override
        public int read(byte[] into, int offset, int length) {
            if (waiting) {
                WorkerPool.sleep(replaced ? AFTER_ROTATION : FileWatcher.POLL_INTERVAL);
            }
            synchronized (watcher) {
                try {
                    watcher.poll();
                    refresh();
                    waiting = position == size;
                    if (!waiting) {
                        return readOn(into, offset, (int) Math.min(length, size - position));
                    }
                    boolean ended = replaced || emptied;
                    replaced = watcher.hasSuccessor(FollowedFile.this);
                    return ended ? END : 0;
                } catch (IOException e) {
                    throw ReadFailure.of(name.toString(), e);
                }
            }
        }

        private int readOn(byte[] into, int offset, int length) throws IOException {
            RandomAccessFile open = file;
            if (open == null) {
                throw unread(position);
            }
            open.seek(position);
            int read = open.read(into, offset, length);
            // After a rewrite the bytes may be of the new content. The next poll finds out where the old one is.
            int count = read > 0 && hasTail(open) ? read : 0;
            position += count;
            return count;
        }

        @Override
        public boolean wasCutShort() {
            return emptied;
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public void close() {}
    }
}
