package io.lading.internal.source.compression;

import io.lading.internal.source.file.BulkStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Hadoop's {@code .deflate}: zlib streams one after another, of which the JDK's reader would give only the first. */
final class ZlibStreams extends BulkStream {
    private final InputStream packed;
    private final Inflater inflater = new Inflater();
    private final byte[] input = new byte[64 << 10];
    private int inputLength;

    ZlibStreams(InputStream packed) {
        this.packed = packed;
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        while (true) {
            int count = inflate(into, offset, length);
            if (count > 0) {
                return count;
            }
            int left = inflater.getRemaining();
            if (left == 0) {
                inputLength = packed.read(input);
                left = inputLength;
            }
            if (left < 0 && inflater.finished()) {
                return -1;
            }
            if (left < 0 || inflater.needsDictionary()) {
                throw new EOFException();
            }
            if (inflater.finished()) {
                inflater.reset();
            }
            inflater.setInput(input, inputLength - left, left);
        }
    }

    private int inflate(byte[] into, int offset, int length) throws IOException {
        try {
            return inflater.finished() ? 0 : inflater.inflate(into, offset, length);
        } catch (DataFormatException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        inflater.end();
    }
}
