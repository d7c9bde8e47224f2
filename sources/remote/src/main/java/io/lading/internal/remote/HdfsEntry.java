package io.lading.internal.remote;

import io.lading.RefusedException;
import io.lading.spi.FileEntry;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** A file or folder in HDFS. Hadoop's client tries other replicas and NameNodes, and checks the blocks' checksums. */
final class HdfsEntry extends RemoteEntry {
    private final DistributedFileSystem cluster;
    private final Path path;
    private @Nullable FileStatus firstSeen;

    private HdfsEntry(
            RemoteResources resources, DistributedFileSystem cluster, Path path, @Nullable FileStatus firstSeen) {
        super(resources);
        this.cluster = cluster;
        this.path = path;
        this.firstSeen = firstSeen;
    }

    static FileEntry root(String authority, Map<String, String> settings) {
        return new HdfsEntry(RemoteResources.create(), HdfsClients.create(authority, settings), new Path("/"), null);
    }

    @Override
    public String name() {
        return "hdfs://" + cluster.getUri().getAuthority() + path.toUri().getPath();
    }

    @Override
    public String fileName() {
        return path.getName();
    }

    @Override
    public String address() {
        return name();
    }

    @Override
    public FileEntry child(String fileName) {
        return new HdfsEntry(resources, cluster, childPath(fileName), null);
    }

    /** Path's shorter constructors would take what comes before a colon for a scheme. */
    private Path childPath(String fileName) {
        return new Path(null, null, path.toUri().getPath() + "/" + fileName);
    }

    @Override
    public @Nullable FileEntry parent() {
        return path.isRoot() ? null : new HdfsEntry(resources, cluster, path.getParent(), null);
    }

    @Override
    public boolean isFile() {
        FileStatus status = find();
        return status != null && status.isFile();
    }

    @Override
    public boolean isFolder() {
        FileStatus status = find();
        return status != null && status.isDirectory();
    }

    private @Nullable FileStatus find() {
        if (firstSeen == null) {
            try {
                firstSeen = fetchStatus();
            } catch (IOException | IllegalArgumentException e) {
                throw HdfsClients.failure(name(), e);
            }
        }
        return firstSeen;
    }

    private @Nullable FileStatus fetchStatus() throws IOException {
        try {
            return cluster.getFileStatus(path);
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    private FileStatus status() {
        FileStatus status = find();
        if (status == null) {
            throw HdfsClients.failure(name(), new FileNotFoundException());
        }
        return status;
    }

    @Override
    public List<FileEntry> children() {
        try {
            List<FileEntry> children = new ArrayList<>();
            for (FileStatus child : cluster.listStatus(path)) {
                children.add(new HdfsEntry(
                        resources, cluster, childPath(child.getPath().getName()), child));
            }
            return children;
        } catch (IOException e) {
            throw HdfsClients.failure(name(), e);
        }
    }

    @Override
    public long size() {
        return status().getLen();
    }

    @Override
    byte[] read(long position, byte[] into) {
        try {
            readUnchanged(position, into);
            return into;
        } catch (IOException e) {
            throw HdfsClients.failureInReading(name(), e);
        }
    }

    private void readUnchanged(long position, byte[] into) throws IOException {
        try (FSDataInputStream stream = cluster.open(path)) {
            // The length of an open file leaves out its last block.
            if (position == 0 && !cluster.isFileClosed(path)) {
                throw new RefusedException(name() + " is still open for writing. Load it once it is closed.");
            }
            stream.readFully(position, into);
        } catch (IOException e) {
            requireUnchanged();
            throw e;
        }
        requireUnchanged();
    }

    private void requireUnchanged() throws IOException {
        FileStatus then = status();
        FileStatus now = fetchStatus();
        if (now == null
                || now.getLen() != then.getLen()
                || now.getModificationTime() != then.getModificationTime()
                || fileId(now) != fileId(then)) {
            throw FileEntry.changed(name());
        }
    }

    private static long fileId(FileStatus status) {
        return status instanceof HdfsFileStatus known ? known.getFileId() : 0;
    }
}
