package io.lading.internal.source.compression;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which one file is compressed. Telling them apart loads none of their libraries. */
public enum Compression {
    GZIP("gzip"),
    ZSTANDARD("Zstandard"),
    BZIP2("bzip2"),
    XZ("xz"),
    LZ4("LZ4"),
    SNAPPY("Snappy"),
    DEFLATE("deflate"),
    HADOOP_LZ4("Hadoop LZ4"),
    HADOOP_SNAPPY("Hadoop Snappy");

    private static final Pattern EXTENSION =
            Pattern.compile("(?i)\\.(gz|gzip|bgz|zst|zstd|bz2|xz|lz4|snappy|sz|deflate|zz|zip)$");

    private static final int BLOCK_HEADER_BYTES = 8;

    private final String label;

    Compression(String label) {
        this.label = label;
    }

    /**
     * Null for a file that is not compressed.
     *
     * @param start its first bytes, one to a character
     */
    public static @Nullable Compression of(String start, String fileName) {
        String name = fileName.toLowerCase(Locale.ROOT);
        if (start.startsWith("\037\213")) {
            return GZIP;
        } else if (start.startsWith("(\265/\375")) {
            return ZSTANDARD;
        } else if (start.startsWith("\004\"M\030")) {
            return LZ4;
        } else if (start.startsWith("*M\030", 1)) {
            // A skippable frame, which parallel compressors put first. Both formats have it.
            return name.endsWith(".lz4") ? LZ4 : ZSTANDARD;
        } else if (start.startsWith("BZh") && (start.startsWith("1AY&SY", 4) || start.startsWith("\027rE8P", 4))) {
            return BZIP2;
        } else if (start.startsWith("\3757zXZ")) {
            return XZ;
        } else if (start.startsWith("\377\006\0\0sNaPpY")) {
            return SNAPPY;
        } else if (start.startsWith("x\234")
                || (start.startsWith("x") && (name.endsWith(".deflate") || name.endsWith(".zz")))) {
            return DEFLATE;
        }
        return start.startsWith("\0") ? ofBlocks(start.getBytes(StandardCharsets.ISO_8859_1), name) : null;
    }

    /** Hadoop's blocks have no signature, but no text starts with two such lengths. */
    private static @Nullable Compression ofBlocks(byte[] start, String name) {
        if (name.endsWith(".snappy") || name.endsWith(".lz4")) {
            return name.endsWith(".lz4") ? HADOOP_LZ4 : HADOOP_SNAPPY;
        }
        if (start.length <= BLOCK_HEADER_BYTES || start[BLOCK_HEADER_BYTES] == 0) {
            return null;
        }
        ByteBuffer header = ByteBuffer.wrap(start);
        int unpacked = header.getInt();
        int packed = header.getInt();
        if (unpacked > 512 << 10 || packed <= 0 || packed > 2 * unpacked + 32) {
            return null;
        }
        // A Snappy block starts with its length again, seven bits to a byte.
        int length = 0;
        for (int shift = 0; header.hasRemaining() && shift < 28; shift += 7) {
            byte next = header.get();
            length |= (next & 0x7F) << shift;
            if (next >= 0) {
                break;
            }
        }
        return length == unpacked ? HADOOP_SNAPPY : HADOOP_LZ4;
    }

    /** The name without an extension that stands for compression. */
    public static String unpackedName(String name) {
        return EXTENSION.matcher(name).replaceFirst("");
    }

    /** What {@code stored} holds. Closing it closes {@code stored}. */
    public DecompressingStream unpack(String fileName, InputStream stored) {
        return new DecompressingStream(fileName, label, stored, packed -> Decompressors.open(this, packed));
    }

    @Override
    public String toString() {
        return label;
    }
}
