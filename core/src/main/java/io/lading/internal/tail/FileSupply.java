package io.lading.internal.tail;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.input.Inputs;
import io.lading.internal.input.compression.Compression;
import io.lading.internal.input.compression.Unpacking;
import io.lading.internal.job.Workers;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file's bytes. One that is followed ends when it is rewritten, or when another file has taken its name. */
final class FileSupply implements Supply {
    private static final int WITNESS_BYTES = 4096;
    private static final int SIGNATURE_BYTES = 64;
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(25);

    /** A writer can go on with the old file for a moment after a rotation. */
    private static final Duration AFTER_ROTATION = Duration.ofMillis(250);

    private final Path path;
    private final boolean follows;
    private final @Nullable Object identity;

    /** Unlike a channel, it stays open when its thread is interrupted. */
    private final RandomAccessFile file;

    private final @Nullable Unpacking unpacked;

    /** The bytes that were read last. A file that was emptied and has grown again no longer has them there. */
    private byte[] witness = {};

    private long position;
    private boolean waiting;
    private boolean rotated;
    private boolean rewritten;

    FileSupply(Path path, boolean follows) {
        this.path = path;
        this.follows = follows;
        try {
            identity = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
            Compression compression;
            try (InputStream start = Files.newInputStream(path)) {
                compression =
                        Compression.of(new String(start.readNBytes(SIGNATURE_BYTES), ISO_8859_1), path.toString());
            }
            if (compression != null && follows) {
                throw new WrongCallException(path + " is compressed, so it cannot be followed. Leave --follow out.");
            }
            file = new RandomAccessFile(path.toFile(), "r");
            unpacked =
                    compression == null ? null : compression.unpack(path.toString(), new FileInputStream(file.getFD()));
        } catch (IOException e) {
            throw Inputs.failure(path.toString(), e);
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        try {
            return unpacked != null
                    ? unpacked.read(into, offset, length)
                    : rewritten ? END : readPlain(into, offset, length);
        } catch (IOException e) {
            throw Inputs.failure(path.toString(), e);
        }
    }

    private int readPlain(byte[] into, int offset, int length) throws IOException {
        if (waiting) {
            Workers.sleep(rotated ? AFTER_ROTATION : BETWEEN_LOOKS);
        }
        file.seek(position);
        int count = Math.max(0, file.read(into, offset, length));
        rewritten = !hasWitness();
        if (rewritten && !follows) {
            throw new RefusedException(path + " was rewritten while it was being read. Stream it again.");
        }
        if (rewritten || (count == 0 && (rotated || !follows))) {
            return END;
        }
        waiting = count == 0;
        if (waiting) {
            rotated = hasSuccessor();
        } else {
            position += count;
            int kept = Math.min(witness.length, Math.max(0, WITNESS_BYTES - count));
            int fresh = Math.min(count, WITNESS_BYTES);
            witness = Arrays.copyOfRange(witness, witness.length - kept, witness.length + fresh);
            System.arraycopy(into, offset + count - fresh, witness, kept, fresh);
        }
        return count;
    }

    private boolean hasWitness() throws IOException {
        byte[] found = new byte[witness.length];
        file.seek(position - found.length);
        try {
            file.readFully(found);
        } catch (EOFException e) {
            return false;
        }
        return Arrays.equals(found, witness);
    }

    /** Until the new file has content, the writer may not have left the old one. */
    private boolean hasSuccessor() throws IOException {
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            return !Objects.equals(now.fileKey(), identity) && now.size() > 0;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    @Override
    public boolean wasCutShort() {
        return rewritten;
    }

    @Override
    public long position() {
        return unpacked == null ? position : unpacked.storedBytes();
    }

    @Override
    public void close() {
        try (file) {
            if (unpacked != null) {
                unpacked.close();
            }
        } catch (IOException e) {
            throw Inputs.failure(path.toString(), e);
        }
    }
}
