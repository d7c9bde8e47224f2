package io.lading.internal.source.compression;

import io.lading.internal.source.file.BulkStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;

/** A zip entry's content, held to its stated length and checksum, which the library leaves unchecked. */
public final class CheckedZipEntry extends BulkStream {
    private final InputStream content;
    private final ZipEntry entry;
    private final CRC32 checksum = new CRC32();
    private long bytesRead;

    public CheckedZipEntry(InputStream content, ZipEntry entry) {
        this.content = content;
        this.entry = entry;
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        int count = content.read(into, offset, length);
        if (count > 0) {
            checksum.update(into, offset, count);
            bytesRead += count;
        }
        // Checked at the last byte, since a parser need not read on to the end of the stream.
        boolean ended = count < 0 || bytesRead >= entry.getSize();
        if (ended && (bytesRead != entry.getSize() || checksum.getValue() != entry.getCrc())) {
            throw new IOException("a part does not match its length or checksum");
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        content.close();
    }
}
