package io.lading.internal.source;

import io.lading.RefusedException;
import io.lading.internal.source.compression.Compression;
import io.lading.internal.source.file.DecompressedFile;
import io.lading.internal.source.file.FileSignature;
import io.lading.internal.source.json.JsonReader;
import io.lading.internal.source.text.TextReader;
import io.lading.spi.FileFormat;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.util.Collection;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds out a file's format, and opens it as rows. */
public final class FormatDetection {
    private static final Set<String> PLUGGED_IN = Set.of("parquet", "avro", "orc", "xlsx");

    /** Some programs export a table as HTML under the name .xls, and a failed download may be a web page. */
    private static final Pattern HTML =
            Pattern.compile("(?i)(?:\357\273\277)?\\s*+<(?:!doctype html|html|table|tr)[\\s>]");

    private FormatDetection() {}

    /**
     * Reads the start of {@code file} to settle what {@code settings} leave open.
     *
     * @param knownNames names that a header would hold, such as the target's columns; may be empty
     */
    public static RowReader open(InputFile file, ReadSettings settings, Collection<String> knownNames) {
        RowReader given = file.rows();
        if (given != null) {
            return given;
        }
        DecompressedFile content = DecompressedFile.of(file);
        String format = format(content, settings.format());
        if (format != null && PLUGGED_IN.contains(format)) {
            return openTyped(content, format, settings, knownNames);
        }
        boolean open = format == null && settings.delimiter() == null;
        if ("json".equals(format) || "jsonl".equals(format) || (open && JsonReader.isJson(content, settings))) {
            return JsonReader.open(content, settings);
        }
        if (open && (content.plainName().endsWith(".xml") || content.start().startsWith("<?xml"))) {
            throw new RefusedException(file.name() + " is XML, which Lading does not read.");
        }
        if (open && HTML.matcher(content.start()).lookingAt()) {
            throw new RefusedException(
                    file.name() + " is HTML, which Lading does not read. If it holds a table, open it"
                            + " in a spreadsheet and save that as CSV. If its lines are values, use --format csv.");
        }
        return TextReader.open(content, settings, knownNames);
    }

    /** Opens a file whose signature shows a format with types; null for what may be text. */
    public static @Nullable RowReader openIfTyped(DecompressedFile content) {
        String format = format(content, null);
        return format == null ? null : openTyped(content, format, ReadSettings.DETECT, Set.of());
    }

    private static RowReader openTyped(
            DecompressedFile content, String format, ReadSettings settings, Collection<String> knownNames) {
        InputFile file = content.file();
        if (!content.isSeekable()) {
            throw new RefusedException(file.name() + " is a compressed " + format + " file. Unpack it first.");
        }
        return pluggedIn(format, file).open(file, settings, knownNames);
    }

    /** The format that the content's signature shows, or else the given one. */
    private static @Nullable String format(DecompressedFile content, @Nullable String given) {
        String name = content.file().name();
        if (content.compression() != null && Compression.of(content.start(), "") != null) {
            throw new RefusedException(name + " is compressed twice. Unpack it once first.");
        }
        FileSignature signature = FileSignature.of(content.isSeekable() ? content.file() : null, content.start());
        if (signature == null) {
            return given;
        }
        String found = signature.format();
        if (signature.equals(FileSignature.ZIP)) {
            throw new RefusedException(name + " is or holds a zip archive that Lading does not open here. Unpack it"
                    + " first, or give a remote one a name that ends in .zip.");
        }
        if (found == null || (given != null && !given.equals(found))) {
            throw new RefusedException(name + " is " + signature.description()
                    + (found == null ? ", which Lading does not read." : ", but --format says " + given + "."));
        }
        return found;
    }

    private static FileFormat pluggedIn(String name, InputFile file) {
        for (FileFormat format : ServiceLoader.load(FileFormat.class)) {
            if (format.name().equals(name)) {
                return format;
            }
        }
        throw new RefusedException(
                file.name() + " needs the " + name + " reader. Put lading-formats on the class path.");
    }
}
