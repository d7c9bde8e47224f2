package io.lading.internal.source.file;

import io.lading.spi.InputFile;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A binary format, recognized by a file's content.
 *
 * @param format as {@code --format} spells it, or null if Lading does not read it
 */
public record FileSignature(@Nullable String format, String description) {
    public static final FileSignature ZIP = new FileSignature(null, "a zip archive");

    private static final FileSignature WORKBOOK = new FileSignature("xlsx", "an Excel workbook");

    /** Holds the directory of a workbook with hundreds of sheets. */
    private static final int END_BYTES = 256 << 10;

    private static final int TAR_MAGIC_OFFSET = 257;

    /**
     * Null for what may be text.
     *
     * @param file null if its end is out of reach
     * @param start the first bytes, one to a character
     */
    public static @Nullable FileSignature of(@Nullable InputFile file, String start) {
        if (start.startsWith("PAR1\025")
                || (start.startsWith("PAR") && endsAs(file, start, "parquet", "(?s).*\0PAR[1E]"))) {
            return new FileSignature("parquet", "a Parquet file");
        } else if (start.startsWith("Obj\001")
                && (start.contains("avro.") || (file != null && isNamed(file, "avro")))) {
            return new FileSignature("avro", "an Avro file");
        } else if (start.startsWith("ORC") && endsAs(file, start, "orc", "(?s).*\003ORC.")) {
            return new FileSignature("orc", "an ORC file");
        } else if (start.startsWith("PK\003\004") || start.startsWith("PK\005\006")) {
            return file != null && isNamed(file, "xlsx|xlsm")
                    ? WORKBOOK
                    : ofZip(start, file == null ? start : end(file));
        } else if (start.startsWith("\320\317\021\340")) {
            return new FileSignature(null, "an Excel 97 workbook, an encrypted workbook or another Office document");
        } else if (start.startsWith("ustar\0", TAR_MAGIC_OFFSET) || start.startsWith("ustar  \0", TAR_MAGIC_OFFSET)) {
            return new FileSignature(null, "a tar archive");
        } else if (start.startsWith("7z\274\257") || start.startsWith("Rar!\032")) {
            return new FileSignature(null, "a 7-Zip or RAR archive");
        } else if (start.startsWith("\211LZO\0") || start.startsWith("\037\235")) {
            return new FileSignature(null, "compressed with lzop or compress");
        } else if (start.startsWith("SEQ\006")) {
            return new FileSignature(null, "a Hadoop sequence file");
        } else if (start.startsWith("PGCOPY\n\377") || start.startsWith("PGDMP\001")) {
            return new FileSignature(null, "in a binary format of PostgreSQL");
        } else if (start.startsWith("SQLite format 3\0")) {
            return new FileSignature(null, "an SQLite database");
        } else if (start.startsWith("%PDF-")) {
            return new FileSignature(null, "a PDF document");
        }
        return null;
    }

    /** Three letters may also start a header. A file that has lost its end is recognized by its name or its NULs. */
    private static boolean endsAs(@Nullable InputFile file, String start, String names, String pattern) {
        return start.contains("\0")
                || (file != null && (isNamed(file, names) || end(file).matches(pattern)));
    }

    private static boolean isNamed(InputFile file, String extensions) {
        return file.name().matches("(?is).*\\.(" + extensions + ")");
    }

    private static FileSignature ofZip(String start, String end) {
        if (end.contains("xl/workbook") || (end.contains("[Content_Types].xml") && end.contains("workbook.xml"))) {
            return WORKBOOK;
        }
        boolean document = start.contains("mimetypeapplication/") || end.contains("word/document.xml");
        return document ? new FileSignature(null, "an OpenDocument file or a Word document") : ZIP;
    }

    private static String end(InputFile file) {
        return new String(file.lastBytes(END_BYTES), StandardCharsets.ISO_8859_1);
    }
}
