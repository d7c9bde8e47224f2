package io.lading.internal.formats.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lading.internal.formats.HiveWriterZone;
import io.lading.internal.formats.RandomAccessInput;
import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.internal.source.typed.UnreadableException;
import io.lading.spi.DateTimeText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.VersionParser;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The end of a Parquet file, which describes the rest. */
record ParquetFooter(FileMetaData metadata, Map<String, String> properties) {
    private static final int MAGIC_BYTES = 4;
    private static final int TAIL_BYTES = Integer.BYTES + MAGIC_BYTES;

    static ParquetFooter read(RandomAccessInput file) throws IOException {
        byte[] tail = new byte[TAIL_BYTES];
        file.readFully(file.size() - TAIL_BYTES, tail, 0, TAIL_BYTES);
        String magic = new String(tail, Integer.BYTES, MAGIC_BYTES, ISO_8859_1);
        if (magic.equals("PARE")) {
            throw encrypted();
        }
        int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
        if (!magic.equals("PAR1") || length <= 0 || length > file.size() - TAIL_BYTES - MAGIC_BYTES) {
            throw new IOException("its footer is missing");
        }
        TypedFileLimits.checkBytes(length, TypedFileLimits.MAX_BLOCK_BYTES, "its footer takes");
        byte[] footer = new byte[length];
        file.readFully(file.size() - TAIL_BYTES - length, footer, 0, length);
        FileMetaData metadata = Util.readFileMetaData(new ByteArrayInputStream(footer));
        if (metadata.isSetEncryption_algorithm()) {
            throw encrypted();
        }
        Map<String, String> properties = new HashMap<>();
        if (metadata.isSetKey_value_metadata()) {
            metadata.key_value_metadata.forEach(pair -> properties.put(pair.key, Objects.toString(pair.value, "")));
        }
        return new ParquetFooter(metadata, properties);
    }

    private static UnreadableException encrypted() {
        return new UnreadableException("it is encrypted");
    }

    @Nullable
    HiveWriterZone writerZone() {
        return HiveWriterZone.of(properties::get);
    }

    DateTimeText calendar() {
        return DateTimeText.of(properties::get);
    }

    /** Spark chooses a calendar for INT96 apart from the other types, and left it hybrid until 3.1. */
    DateTimeText int96Calendar() {
        String spark = properties.get("org.apache.spark.version");
        if (spark == null) {
            return calendar();
        }
        return spark.startsWith("2.")
                        || spark.startsWith("3.0.")
                        || properties.containsKey("org.apache.spark.legacyINT96")
                ? DateTimeText.HYBRID
                : DateTimeText.GREGORIAN;
    }

    /** Impala's INT96 is a clock's reading; the others write UTC. */
    boolean int96IsInstant() {
        return !Objects.toString(metadata.created_by, "").startsWith("impala");
    }

    /** Lets the library work round the faults of old writers. */
    VersionParser.@Nullable ParsedVersion writer() {
        try {
            return metadata.isSetCreated_by() ? VersionParser.parse(metadata.created_by) : null;
        } catch (VersionParser.VersionParseException e) {
            return null;
        }
    }
}
