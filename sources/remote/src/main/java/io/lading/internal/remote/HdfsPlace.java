package io.lading.internal.remote;

import io.lading.internal.input.Entry;
import io.lading.internal.input.Place;
import java.util.Map;
import java.util.Set;

/** Serves {@code hdfs://}. Hadoop's classes load only once a root is asked for. */
public final class HdfsPlace implements Place {
    @Override
    public Set<String> schemes() {
        return Set.of("hdfs");
    }

    @Override
    public Entry root(String scheme, String authority, Map<String, String> hadoopSettings) {
        return HdfsEntry.root(authority, hadoopSettings);
    }
}
