package io.lading.internal.source.file;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValues;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.spi.FileEntry;
import io.lading.spi.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A local or remote file. Every read hashes it, and fails before it returns a block that differs from an earlier read.
 */
final class HashedFile implements InputFile {
    /** Small enough that the bytes are still in the processor's cache when they are hashed. */
    private static final int READ_BYTES = 128 << 10;

    private static final Pattern EXTENSIONS = Pattern.compile("(?i)(?<=.)(\\.(csv|tsv|psv|txt|json|jsonl|ndjson|parquet"
            + "|avro|orc|xlsx|gz|gzip|bz2|xz|zst|zstd|lz4|lz4raw|lzo|br|snappy|zlib|deflate))*\\.[a-z][a-z0-9]*$");

    /** All but a named file are read from a copy in the scratch folder. */
    private enum Origin {
        NAMED_FILE,
        COPIED_FILE,
        PIPE
    }

    private final String name;
    private final FileEntry entry;
    private final Map<String, @Nullable String> partition;
    private final Origin origin;
    private final long size;
    private final BlockHashes blockHashes = new BlockHashes();
    private final AtomicReference<@Nullable String> fingerprint = new AtomicReference<>();

    private HashedFile(String name, FileEntry entry, Map<String, @Nullable String> partition, Origin origin)
            throws IOException {
        this.name = name;
        this.entry = entry;
        this.partition = partition;
        this.origin = origin;
        this.size = entry.size();
    }

    static InputFile of(FileEntry entry, Map<String, @Nullable String> partition) throws IOException {
        return new HashedFile(entry.name(), entry, partition, Origin.NAMED_FILE);
    }

    static InputFile copyOf(InputFile original, Path copy) throws IOException {
        return new HashedFile(
                original.name(),
                new LocalFile(copy),
                original.partition(),
                original.isPiped() ? Origin.PIPE : Origin.COPIED_FILE);
    }

    static InputFile spooled(String name, Path copy, boolean piped) throws IOException {
        return new HashedFile(name, new LocalFile(copy), Map.of(), piped ? Origin.PIPE : Origin.COPIED_FILE);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public @Nullable String tableName() {
        return origin != Origin.NAMED_FILE
                ? null
                : EXTENSIONS.matcher(entry.fileName()).replaceFirst("");
    }

    @Override
    public @Nullable String address() {
        return origin != Origin.NAMED_FILE ? null : entry.address();
    }

    @Override
    public Map<String, @Nullable String> partition() {
        return partition;
    }

    @Override
    public @Nullable Path folder() {
        return origin == Origin.NAMED_FILE && entry instanceof LocalFile local
                ? local.absolute().getParent()
                : null;
    }

    @Override
    public boolean isPiped() {
        return origin == Origin.PIPE;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public SeekableByteChannel openChannel() {
        try {
            return entry.openChannel();
        } catch (IOException e) {
            throw ReadFailure.of(name, e);
        }
    }

    @Override
    public InputStream open() {
        try {
            return new HashingStream(entry.open());
        } catch (IOException e) {
            throw ReadFailure.of(name, e);
        }
    }

    @Override
    public String fingerprint() {
        if (fingerprint.get() == null) {
            try (InputStream stream = open()) {
                stream.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw ReadFailure.of(name, e);
            }
        }
        return Objects.requireNonNull(fingerprint.get());
    }

    @Override
    public void expectFingerprint(String expected) {
        fingerprint.compareAndSet(null, expected);
    }

    private final class HashingStream extends BulkStream {
        private final InputStream stream;
        private final HashStream128 hash = Hashing.xxh3_128().hashStream();
        private final ByteBuffer block =
                ByteBuffer.allocate((int) Math.min(READ_BYTES, size + 1)).limit(0);
        private long bytesRead;

        HashingStream(InputStream stream) {
            this.stream = stream;
        }

        @Override
        protected int readSome(byte[] into, int offset, int length) throws IOException {
            if (!block.hasRemaining() && length >= block.capacity()) {
                return readBlock(into, offset);
            }
            if (!block.hasRemaining()) {
                block.clear().limit(Math.max(0, readBlock(block.array(), 0)));
            }
            int count = Math.min(length, block.remaining());
            block.get(into, offset, count);
            return count == 0 ? -1 : count;
        }

        private int readBlock(byte[] into, int offset) throws IOException {
            int count = stream.readNBytes(into, offset, block.capacity());
            int number = (int) (bytesRead / block.capacity());
            hash.putBytes(into, offset, count);
            bytesRead += count;
            boolean isLast = count < block.capacity();
            if (bytesRead > size || !(isLast ? sawSameContent() : blockHashes.confirm(number, hash.getAsLong()))) {
                throw FileEntry.changed(name);
            }
            return count == 0 ? -1 : count;
        }

        private boolean sawSameContent() {
            if (bytesRead != size) {
                return false;
            }
            String seen = HashValues.toHexString(hash.get());
            return fingerprint.compareAndSet(null, seen) || seen.equals(fingerprint.get());
        }

        @Override
        public void close() throws IOException {
            stream.close();
        }
    }
}
