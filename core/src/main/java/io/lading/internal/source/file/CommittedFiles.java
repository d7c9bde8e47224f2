package io.lading.internal.source.file;

import io.lading.spi.FileEntry;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads each folder's {@link DatabricksCommits} once, however many inputs lie in it. */
final class CommittedFiles {
    private final Map<String, DatabricksCommits> byFolder = new HashMap<>();

    /** For a folder that has been listed. */
    DatabricksCommits in(FileEntry folder, List<FileEntry> children) throws IOException {
        DatabricksCommits commits = byFolder.get(folder.address());
        if (commits == null) {
            Map<String, DatabricksCommits.Marker> markers = new HashMap<>();
            for (FileEntry child : children) {
                if (DatabricksCommits.isMarker(child.fileName()) && child.isFile()) {
                    markers.put(child.fileName(), child::open);
                }
            }
            commits = new DatabricksCommits(markers);
            byFolder.put(folder.address(), commits);
        }
        return commits;
    }

    DatabricksCommits in(FileEntry folder) throws IOException {
        DatabricksCommits commits = byFolder.get(folder.address());
        return commits == null ? in(folder, folder.children()) : commits;
    }
}
