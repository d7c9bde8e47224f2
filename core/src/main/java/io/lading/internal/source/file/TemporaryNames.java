package io.lading.internal.source.file;

import io.lading.internal.source.file.SkippedFiles.Reason;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows the names of the markers, half-written files and backups that other programs leave beside data. */
final class TemporaryNames {
    private static final Pattern MARKER = Pattern.compile(
            "_(SUCCESS|temporary|logs|(common_|spark_)?metadata|delta_log|(started|committed)_\\w+|reasons\\.jsonl"
                    + "|impala_insert_staging|(task_)?tmp\\..+)");
    private static final Pattern UNFINISHED = Pattern.compile("(?is).+\\.(?<extension>filepart|part|partial|tmp"
            + "|temp|crdownload|opdownload|download|inprogress|incomplete|uploading|_COPYING_)");

    private TemporaryNames() {}

    /** Whether it is a marker or work folder of Hadoop, Hive, Impala, Spark or Lading, which never holds rows. */
    static boolean isMarker(String name) {
        return name.startsWith("_") && MARKER.matcher(name).matches();
    }

    /**
     * Why a file that was found is not read, or null if it is.
     *
     * @param glob the pattern that found it, which may ask for just such names
     */
    static @Nullable Reason whySkipped(String fileName, String glob) {
        if ((fileName.endsWith("~") || fileName.startsWith("~$")) && !glob.contains("~")) {
            return Reason.EDITOR_FILE;
        }
        Matcher unfinished = UNFINISHED.matcher(fileName);
        return unfinished.matches() && !glob.matches("(?is).*[.{,]" + unfinished.group("extension") + "([,}].*)?")
                ? Reason.UNFINISHED
                : null;
    }

    /** The same for a name that a shell may have expanded. A plain {@code x.tmp} is as likely a script's own file. */
    static @Nullable Reason whySkippedIfNamed(String fileName) {
        return fileName.matches("(?i)[^.]*\\.te?mp") ? null : whySkipped(fileName, "*");
    }
}
