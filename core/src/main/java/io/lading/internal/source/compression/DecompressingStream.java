package io.lading.internal.source.compression;

import io.lading.LadingException;
import io.lading.internal.source.file.BulkStream;
import io.lading.internal.source.file.ReadFailure;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A compressed file's content. It ends only where the file does, and tells damage from a failing disk or network. */
public final class DecompressingStream extends BulkStream {
    interface Decoder {
        InputStream open(InputStream packed) throws IOException;
    }

    private static final int BUFFER_BYTES = 64 << 10;

    private final String fileName;
    private final String method;
    private final Decoder decoder;
    private final InputStream packed;
    private @Nullable InputStream unpacked;
    private long storedBytes;
    private boolean ended;

    DecompressingStream(String fileName, String method, InputStream stored, Decoder decoder) {
        this.fileName = fileName;
        this.method = method;
        this.decoder = decoder;
        packed = new BufferedInputStream(new Stored(stored), BUFFER_BYTES);
    }

    static LadingException damaged(String fileName, String method, String detail, @Nullable Throwable cause) {
        return new LadingException(
                LadingException.Kind.REFUSED,
                fileName + " is cut off or damaged (" + method + ": " + detail + "). Copy or make the file again.",
                cause);
    }

    /** How many of the compressed bytes have been read. */
    public long storedBytes() {
        return storedBytes;
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) {
        try {
            if (unpacked == null) {
                unpacked = decoder.open(packed);
            }
            int count = 0;
            while (count == 0) {
                count = ended ? -1 : unpacked.read(into, offset, length);
            }
            if (count < 0 && !ended && packed.read() >= 0) {
                throw new IOException("other bytes follow the compressed data");
            }
            ended = count < 0;
            return count;
        } catch (LadingException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            boolean early = e instanceof EOFException || e.getMessage() == null;
            throw damaged(fileName, method, early ? "the data ends too early" : String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public void close() throws IOException {
        try (packed) {
            if (unpacked != null) {
                unpacked.close();
            }
        }
    }

    private final class Stored extends BulkStream {
        private final InputStream stream;

        Stored(InputStream stream) {
            this.stream = stream;
        }

        @Override
        protected int readSome(byte[] into, int offset, int length) {
            try {
                int count = stream.read(into, offset, length);
                storedBytes += Math.max(0, count);
                return count;
            } catch (IOException e) {
                throw ReadFailure.of(fileName, e);
            }
        }

        @Override
        public void close() throws IOException {
            stream.close();
        }
    }
}
