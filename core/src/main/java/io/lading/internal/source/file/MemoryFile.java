package io.lading.internal.source.file;

import com.dynatrace.hash4j.hashing.HashValues;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.spi.InputFile;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;

/** A file in memory, such as a sheet's first rows written as CSV for detection. */
public final class MemoryFile implements InputFile {
    private final String name;
    private final byte[] bytes;

    public MemoryFile(String name, byte[] bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public SeekableByteChannel openChannel() {
        return new SeekableInMemoryByteChannel(bytes);
    }

    @Override
    public long size() {
        return bytes.length;
    }

    @Override
    public InputStream open() {
        return new ByteArrayInputStream(bytes);
    }

    @Override
    public String fingerprint() {
        return HashValues.toHexString(Hashing.xxh3_128().hashBytesTo128Bits(bytes));
    }
}
