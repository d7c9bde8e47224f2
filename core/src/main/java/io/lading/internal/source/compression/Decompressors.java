package io.lading.internal.source.compression;

import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyDialect;
import org.tukaani.xz.XZInputStream;

/** The library for each compression, set to read on into further members. */
final class Decompressors {
    /** Three times what {@code xz -9} needs. */
    private static final int XZ_MEMORY_KIB = 200 << 10;

    /** A whole chunk; the library assumes half of that. */
    private static final int SNAPPY_WINDOW_BYTES = 64 << 10;

    private Decompressors() {}

    static InputStream open(Compression compression, InputStream packed) throws IOException {
        return switch (compression) {
            case GZIP -> new GzipMembers(packed);
            case ZSTANDARD -> new ZstandardFrames(packed);
            case BZIP2 -> new BZip2CompressorInputStream(packed, true);
            case XZ -> new XZInputStream(packed, XZ_MEMORY_KIB);
            case LZ4 -> new Lz4Frames(packed);
            case SNAPPY ->
                new FramedSnappyCompressorInputStream(packed, SNAPPY_WINDOW_BYTES, FramedSnappyDialect.STANDARD);
            case DEFLATE -> new ZlibStreams(packed);
            case HADOOP_LZ4 -> new HadoopBlocks(packed, new Lz4Decompressor());
            case HADOOP_SNAPPY -> new HadoopBlocks(packed, new SnappyDecompressor());
        };
    }
}
