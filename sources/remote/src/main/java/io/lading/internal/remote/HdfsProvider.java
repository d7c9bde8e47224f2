package io.lading.internal.remote;

import io.lading.spi.FileEntry;
import io.lading.spi.FileSystemProvider;
import java.util.Map;
import java.util.Set;

/** Serves {@code hdfs://}. Hadoop's classes load only once a root is asked for. */
public final class HdfsProvider implements FileSystemProvider {
    @Override
    public Set<String> schemes() {
        return Set.of("hdfs");
    }

    @Override
    public FileEntry root(String scheme, String authority, Map<String, String> hadoopSettings) {
        return HdfsEntry.root(authority, hadoopSettings);
    }
}
