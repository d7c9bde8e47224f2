package io.lading.internal.server;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells from a server's error which of its disks has no room. */
final class FullDiskError {
    private static final int TEMPORARY_FILE_UNWRITTEN = 1878;

    /** A full disk, a full table, and MySQL's word for a table that found no room to be created. */
    private static final Set<Integer> NO_ROOM = Set.of(1021, 1114, 3675, TEMPORARY_FILE_UNWRITTEN);

    /** Failures to create, write, close, resize, rename or commit, which quote the cause's own number. */
    private static final Set<Integer> WITH_CAUSE = Set.of(1, 3, 4, 14, 1004, 1005, 1025, 1026, 1030, 1180, 1296);

    /** ENOSPC, EDQUOT, and an engine's full data or index file. */
    private static final Pattern FULL_CAUSE = Pattern.compile("(?i)\\b(errcode|errno|error):? (28|122|135|136)\\b");

    private static final Pattern OWN_TEMPORARY_TABLE = Pattern.compile("\\(temporary\\)|'/[^']*/#sql");

    /** The server names a file in its data folder by a relative path, and any other by an absolute one. */
    private static final Pattern FILE_ELSEWHERE = Pattern.compile("['(]/");

    private FullDiskError() {}

    /** What happened and what to do, or null if the error is another. */
    static @Nullable String explain(int code, String text) {
        if (!NO_ROOM.contains(code)
                && !(WITH_CAUSE.contains(code) && FULL_CAUSE.matcher(text).find())) {
            return null;
        }
        String said = " The server said: " + text;
        if (code == TEMPORARY_FILE_UNWRITTEN
                || OWN_TEMPORARY_TABLE.matcher(text).find()) {
            return "The server's disk for temporary files is full. Make room in its tmpdir, or for an index in its"
                    + " innodb_tmpdir if that is set." + said;
        }
        if (FILE_ELSEWHERE.matcher(text).find()) {
            return "One of the server's disks is full. Make room where the file that it names lies." + said;
        }
        return "The server's disk for tables is full, or a table or tablespace has reached its greatest size. Make room"
                + " in its datadir, or raise that limit." + said;
    }
}
