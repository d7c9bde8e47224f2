package io.lading.internal.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.RefusedException;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the {@code key=value} folder names that Hive and Spark write. */
final class PartitionFolders {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private PartitionFolders() {}

    static boolean isPartition(String folderName) {
        return folderName.indexOf('=') > 0;
    }

    /** The partition that a path's last folders spell, so that a file's is the same however it is named. */
    static Map<String, @Nullable String> atEndOf(List<String> folderNames) {
        Map<String, @Nullable String> partition = Map.of();
        int first = folderNames.size();
        while (first > 0 && isPartition(folderNames.get(first - 1))) {
            first--;
        }
        for (String folderName : folderNames.subList(first, folderNames.size())) {
            partition = within(partition, folderName);
        }
        return partition;
    }

    /** The partition of a folder, given that of its parent. */
    static Map<String, @Nullable String> within(Map<String, @Nullable String> outer, String folderName) {
        if (!isPartition(folderName)) {
            return outer;
        }
        int equals = folderName.indexOf('=');
        String key = unescape(folderName.substring(0, equals), folderName);
        String value = folderName.substring(equals + 1);
        if (outer.containsKey(key)) {
            throw new RefusedException("The folder " + folderName + " lies in another " + key + "= folder, so " + key
                    + " has two values.");
        }
        Map<String, @Nullable String> partition = new LinkedHashMap<>(outer);
        partition.put(key, value.equals(NULL) ? null : unescape(value, folderName));
        return Collections.unmodifiableMap(partition);
    }

    /** Hive leaves a plus sign alone, and a percent sign that starts no escape. */
    private static String unescape(String text, String folderName) {
        String plain =
                URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
        if (plain.indexOf('\uFFFD') >= 0) {
            throw new RefusedException("The name of the folder " + folderName + " is not UTF-8. Rename it.");
        }
        return plain;
    }
}
