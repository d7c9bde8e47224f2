package io.lading.internal.remote;

import io.lading.spi.FileEntry;
import io.lading.spi.FileSystemProvider;
import java.util.Map;
import java.util.Set;

/** Serves {@code s3://} and {@code s3a://}. The AWS SDK's classes load only once a root is asked for. */
public final class S3Provider implements FileSystemProvider {
    @Override
    public Set<String> schemes() {
        return Set.of("s3", "s3a");
    }

    @Override
    public FileEntry root(String scheme, String authority, Map<String, String> hadoopSettings) {
        return S3Entry.root(scheme, authority);
    }
}
