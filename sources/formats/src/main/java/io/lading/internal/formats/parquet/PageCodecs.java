package io.lading.internal.formats.parquet;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.github.luben.zstd.Zstd;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;

/** Unpacks pages. The library's own codecs would need Hadoop and its configuration. */
final class PageCodecs {
    private static final int GZIP_BUFFER_BYTES = 32 << 10;

    private PageCodecs() {}

    static ByteBuffer unpack(CompressionCodec codec, byte[] body, int from, int size) throws IOException {
        int length = body.length - from;
        if (codec == CompressionCodec.UNCOMPRESSED || size == 0) {
            return ByteBuffer.wrap(body, from, size == 0 ? 0 : length).slice();
        }
        byte[] page = new byte[size];
        InputStream packed = new ByteArrayInputStream(body, from, length);
        long unpacked = switch (codec) {
            case SNAPPY -> new SnappyDecompressor().decompress(body, from, length, page, 0, size);
            case ZSTD -> Zstd.decompressByteArray(page, 0, size, body, from, length);
            case GZIP -> drain(new GZIPInputStream(packed, GZIP_BUFFER_BYTES), page);
            case BROTLI -> {
                Brotli4jLoader.ensureAvailability();
                yield drain(new BrotliInputStream(packed), page);
            }
            case LZ4_RAW -> new Lz4Decompressor().decompress(body, from, length, page, 0, size);
            case LZ4 -> framedOrBare(new Lz4Decompressor(), body, from, page);
            case LZO -> framedOrBare(new LzoDecompressor(), body, from, page);
            case UNCOMPRESSED -> throw new IllegalStateException();
        };
        if (unpacked != size) {
            throw new IOException("a page does not unpack to its stated size");
        }
        return ByteBuffer.wrap(page);
    }

    /** Reads to the end, where a stream checks its checksum. */
    private static int drain(InputStream stream, byte[] page) throws IOException {
        try (stream) {
            return stream.readNBytes(page, 0, page.length) + (stream.read() < 0 ? 0 : 1);
        }
    }

    /** Hadoop puts each block's size and each piece's before them; other writers use the same codec name without. */
    private static int framedOrBare(Decompressor codec, byte[] body, int from, byte[] page) {
        ByteBuffer packed = ByteBuffer.wrap(body, from, body.length - from);
        int first = packed.remaining() < 2 * Integer.BYTES ? 0 : packed.getInt(packed.position());
        if (first <= 0 || first > page.length) {
            return codec.decompress(body, packed.position(), packed.remaining(), page, 0, page.length);
        }
        int done = 0;
        while (packed.hasRemaining()) {
            int blockEnd = done + packed.getInt();
            while (done < blockEnd) {
                int piece = packed.getInt();
                done += codec.decompress(body, packed.position(), piece, page, done, page.length - done);
                packed.position(packed.position() + piece);
            }
        }
        return done;
    }
}
