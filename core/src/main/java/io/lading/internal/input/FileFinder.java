package io.lading.internal.input;

import io.lading.RefusedException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists the files of a folder or glob in natural order, without the markers and work files that tools leave. */
final class FileFinder {
    /** A file, and the {@code key=value} folders that lead to it. */
    record Found(Entry file, Map<String, @Nullable String> partition) {}

    private final TableFormats tableFormats;
    private final Subfolders subfolders;
    private final List<Found> found = new ArrayList<>();
    private final Set<String> visitedFolders = new HashSet<>();

    private FileFinder(TableFormats tableFormats, Subfolders subfolders) {
        this.subfolders = subfolders;
        this.tableFormats = tableFormats;
    }

    static boolean isGlob(String name) {
        return name.contains("*") || name.contains("?") || name.contains("[") || name.contains("{");
    }

    /**
     * The files that {@code glob} matches in {@code folder}, or all below it if the glob has no parts.
     *
     * @param partition the folder's own
     */
    static List<Found> find(
            Entry folder,
            List<String> glob,
            Map<String, @Nullable String> partition,
            TableFormats tableFormats,
            Subfolders subfolders)
            throws IOException {
        FileFinder finder = new FileFinder(tableFormats, subfolders);
        if (folder.isFolder()) {
            tableFormats.refusePartOfTable(folder);
            folder.expectListing(isDeep(glob));
            finder.match(folder, glob, partition);
        }
        return finder.found;
    }

    private void match(Entry folder, List<String> glob, Map<String, @Nullable String> partition) throws IOException {
        if (glob.isEmpty()) {
            if (visitedFolders.add(folder.identity())) {
                visit(contents(folder), glob, partition);
            }
            return;
        }
        String part = glob.get(0);
        List<String> rest = glob.subList(1, glob.size());
        if (part.equals("**")) {
            match(folder, rest, partition);
            List<Entry> inner = matching(children(folder), "*");
            visit(inner.stream().filter(child -> !child.isLink()).toList(), glob, partition);
        } else if (part.equals(".") || part.equals("..")) {
            visit(List.of(folder.child(part)), rest, partition);
        } else {
            visit(matching(children(folder), part), rest, partition);
        }
    }

    private List<Entry> contents(Entry folder) throws IOException {
        List<Entry> contents = matching(children(folder), "*");
        for (Entry entry : contents) {
            if (subfolders == Subfolders.REFUSED && entry.isFolder()) {
                throw new RefusedException(entry.name() + " is a subfolder. To read those too, add"
                        + " -D mapreduce.input.fileinputformat.input.dir.recursive=true (for load, --recursive).");
            }
        }
        return contents;
    }

    private void visit(List<Entry> entries, List<String> glob, Map<String, @Nullable String> partition)
            throws IOException {
        entries.stream().filter(Entry::isFolder).forEach(folder -> folder.expectListing(isDeep(glob)));
        for (Entry entry : entries) {
            if (entry.isFolder()) {
                match(
                        entry,
                        glob,
                        subfolders == Subfolders.PARTITIONS
                                ? Partitions.within(partition, entry.fileName())
                                : partition);
            } else if (glob.isEmpty()) {
                found.add(new Found(entry, partition));
            }
        }
    }

    private static boolean isDeep(List<String> glob) {
        return glob.isEmpty() || glob.get(0).equals("**");
    }

    private List<Entry> children(Entry folder) throws IOException {
        List<Entry> children = folder.children();
        tableFormats.refuseTable(folder, children);
        return children;
    }

    /** A name that exists is never a glob. */
    private List<Entry> matching(List<Entry> entries, String part) {
        List<Entry> named =
                entries.stream().filter(entry -> entry.fileName().equals(part)).toList();
        boolean all = part.equals("*");
        if (!isGlob(part) || (!all && !named.isEmpty())) {
            return named;
        }
        PathMatcher matcher = all ? null : FileSystems.getDefault().getPathMatcher("glob:" + part);
        return entries.stream()
                .filter(entry -> !isLeftOver(entry, part))
                .filter(entry -> matcher == null || matcher.matches(Path.of(entry.fileName())))
                .sorted((left, right) -> compareNaturally(left.fileName(), right.fileName()))
                .toList();
    }

    private boolean isLeftOver(Entry entry, String glob) {
        String name = entry.fileName();
        // An upload under way to HDFS, and the object by which older Hadoop tools mark a folder in S3.
        if (name.endsWith("._COPYING_") || name.endsWith("_$folder$")) {
            return true;
        }
        boolean hidden = name.startsWith(".")
                || (name.startsWith("_")
                        && !(subfolders == Subfolders.PARTITIONS && Partitions.isPartition(name) && entry.isFolder()));
        return hidden && name.charAt(0) != glob.charAt(0);
    }

    /** Runs of digits compare as numbers. */
    private static int compareNaturally(String left, String right) {
        int leftAt = 0;
        int rightAt = 0;
        while (leftAt < left.length() && rightAt < right.length()) {
            int leftEnd = endOfDigits(left, leftAt);
            int rightEnd = endOfDigits(right, rightAt);
            int order;
            if (leftEnd > leftAt && rightEnd > rightAt) {
                order = new BigInteger(left.substring(leftAt, leftEnd))
                        .compareTo(new BigInteger(right.substring(rightAt, rightEnd)));
                leftAt = leftEnd;
                rightAt = rightEnd;
            } else {
                order = Character.compare(left.charAt(leftAt++), right.charAt(rightAt++));
            }
            if (order != 0) {
                return order;
            }
        }
        int byRest = Integer.compare(left.length() - leftAt, right.length() - rightAt);
        return byRest != 0 ? byRest : left.compareTo(right);
    }

    private static int endOfDigits(String name, int from) {
        int end = from;
        while (end < name.length() && name.charAt(end) >= '0' && name.charAt(end) <= '9') {
            end++;
        }
        return end;
    }
}
