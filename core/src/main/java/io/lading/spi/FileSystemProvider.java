package io.lading.spi;

import java.util.Map;
import java.util.Set;

/**
 * A store of files that a jar adds, by naming its class in {@code META-INF/services/io.lading.spi.FileSystemProvider}.
 * Providers are looked up only for an input such as {@code scheme://authority/path}, and making an instance should
 * load none of the store's libraries.
 */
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
