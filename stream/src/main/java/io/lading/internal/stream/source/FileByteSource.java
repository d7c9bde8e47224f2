package io.lading.internal.stream.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lading.RefusedException;
import io.lading.internal.source.compression.Compression;
import io.lading.internal.source.compression.DecompressingStream;
import io.lading.internal.source.file.ReadFailure;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes of a file that is not followed. */
final class FileByteSource implements ByteSource {
    static final int TAIL_BYTES = 4096;
    private static final int SIGNATURE_BYTES = 64;

    private final Path path;

    /** Unlike a channel, it stays open when its thread is interrupted. */
    private final RandomAccessFile file;

    private final @Nullable DecompressingStream unpacked;

    /** The bytes that were read last. A file that was emptied and has grown again no longer has them there. */
    private byte[] tail = {};

    private long position;

    FileByteSource(Path path) {
        this.path = path;
        Compression compression = compressionOf(path);
        try {
            file = new RandomAccessFile(path.toFile(), "r");
            unpacked =
                    compression == null ? null : compression.unpack(path.toString(), new FileInputStream(file.getFD()));
        } catch (IOException e) {
            throw ReadFailure.of(path.toString(), e);
        }
    }

    static @Nullable Compression compressionOf(Path path) {
        try (InputStream start = Files.newInputStream(path)) {
            return Compression.of(new String(start.readNBytes(SIGNATURE_BYTES), ISO_8859_1), path.toString());
        } catch (IOException e) {
            throw ReadFailure.of(path.toString(), e);
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        try {
            return unpacked != null ? unpacked.read(into, offset, length) : readPlain(into, offset, length);
        } catch (IOException e) {
            throw ReadFailure.of(path.toString(), e);
        }
    }

    private int readPlain(byte[] into, int offset, int length) throws IOException {
        file.seek(position);
        int count = Math.max(0, file.read(into, offset, length));
        if (!Arrays.equals(tail, bytesBefore(file, position, tail.length))) {
            throw new RefusedException(path + " was rewritten while it was being read. Stream it again.");
        }
        if (count == 0) {
            return END;
        }
        position += count;
        int kept = Math.min(tail.length, Math.max(0, TAIL_BYTES - count));
        int fresh = Math.min(count, TAIL_BYTES);
        tail = Arrays.copyOfRange(tail, tail.length - kept, tail.length + fresh);
        System.arraycopy(into, offset + count - fresh, tail, kept, fresh);
        return count;
    }

    /** Null if the file is no longer that long. */
    static byte @Nullable [] bytesBefore(RandomAccessFile from, long end, int count) throws IOException {
        byte[] bytes = new byte[count];
        from.seek(end - count);
        try {
            from.readFully(bytes);
        } catch (EOFException e) {
            return null;
        }
        return bytes;
    }

    @Override
    public boolean wasCutShort() {
        return false;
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
            throw ReadFailure.of(path.toString(), e);
        }
    }
}
