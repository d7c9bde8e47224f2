package io.lading.spi;

import java.util.Map;
import java.util.Set;

/** A store of files that another module adds, found through {@link java.util.ServiceLoader} only for an address. */
public interface FileSystemProvider {
    /** What its addresses start with, in lower case and without {@code ://}. */
    Set<String> schemes();

    /**
     * The top folder of {@code scheme://authority}. The authority may be empty.
     *
     * @param hadoopSettings for a store that is read through Hadoop's client
     */
    FileEntry root(String scheme, String authority, Map<String, String> hadoopSettings);
}
