package io.lading.internal.input;

import io.lading.LadingException;
import io.lading.RefusedException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses the folders of tables whose log, and not their listing, says which files hold the current rows. */
final class TableFormats {
    private static final List<String> LOG_FOLDERS = List.of("_delta_log", ".hoodie", "_spark_metadata", "metadata");
    private static final String ICEBERG_VERSION = "(v\\d+|\\d+-[-0-9a-f]{36})(\\.gz)?\\.metadata\\.json(\\.gz)?";

    private final Set<String> cleared = new HashSet<>();

    /** Looks at a folder that has been listed. */
    void refuseTable(Entry folder, List<Entry> children) throws IOException {
        for (Entry child : children) {
            refuse(folder, formatShownBy(child));
        }
    }

    /** Looks at a folder and at those above it that could be its table's, without listing them. */
    void refusePartOfTable(Entry start) {
        Entry folder = start;
        while (folder != null && cleared.add(folder.address())) {
            for (String log : LOG_FOLDERS) {
                refuse(folder, formatIfVisible(folder.child(log)));
            }
            String address = folder.address();
            String name = address.substring(address.lastIndexOf('/') + 1);
            boolean inner = Partitions.isPartition(name)
                    || name.equals("data")
                    || name.matches("[-0-9]+")
                    || isHiveTransaction(name);
            folder = inner ? folder.parent() : null;
            if (folder != null && isHiveTransaction(name)) {
                refuse(folder, "a transactional Hive table");
            }
        }
    }

    /** Leave to read a folder does not always reach what is beside it. */
    private static @Nullable String formatIfVisible(Entry log) {
        try {
            return formatShownBy(log);
        } catch (IOException e) {
            return null;
        } catch (LadingException e) {
            if (e.kind() == LadingException.Kind.INTERRUPTED) {
                throw e;
            }
            return null;
        }
    }

    private static @Nullable String formatShownBy(Entry child) throws IOException {
        String name = child.fileName();
        if (!(LOG_FOLDERS.contains(name) || isHiveTransaction(name)) || !child.isFolder()) {
            return null;
        }
        return switch (name) {
            case "_delta_log" -> "a Delta table";
            case ".hoodie" -> "a Hudi table";
            case "_spark_metadata" -> "the output of a Spark stream";
            case "metadata" ->
                child.children().stream().anyMatch(file -> file.fileName().matches(ICEBERG_VERSION))
                        ? "an Iceberg table"
                        : null;
            default -> "a transactional Hive table";
        };
    }

    private static boolean isHiveTransaction(String name) {
        return (name.startsWith("base_") || name.contains("delta_"))
                && name.matches("(base|(delete_)?delta_\\d{7})_\\d{7}(_v?\\d+)?");
    }

    private static void refuse(Entry folder, @Nullable String format) {
        if (format != null) {
            throw new RefusedException(folder.address() + " is " + format
                    + ": its files may hold deleted, outdated or uncommitted rows, and only its log says which."
                    + " Export the table to plain Parquet or CSV files, and load those.");
        }
    }
}
