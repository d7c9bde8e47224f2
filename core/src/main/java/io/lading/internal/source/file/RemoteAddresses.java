package io.lading.internal.source.file;

import io.lading.WrongCallException;
import io.lading.spi.FileEntry;
import io.lading.spi.FileSystemProvider;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/** Takes {@code scheme://authority/path} apart. It is no URI: the path is as the store spells it, with no escapes. */
final class RemoteAddresses {
    private static final String MARK = "://";

    private final Map<String, FileEntry> roots = new HashMap<>();
    private final Map<String, String> hadoopSettings;

    RemoteAddresses(Map<String, String> hadoopSettings) {
        this.hadoopSettings = hadoopSettings;
    }

    static boolean isAddress(String name) {
        return name.contains(MARK) && name.matches("(?s)[A-Za-z][-+.A-Za-z0-9]+://.*");
    }

    /** The names of the path's folders and file. One may be empty, as a key in S3 can hold two slashes in a row. */
    static List<String> parts(String address) {
        List<String> all = List.of(afterScheme(address).split("/"));
        return all.isEmpty() ? all : all.subList(1, all.size());
    }

    FileEntry root(String address) {
        String scheme = address.substring(0, address.indexOf(MARK)).toLowerCase(Locale.ROOT);
        String authority = afterScheme(address).split("/", -1)[0];
        // A secret key may hold a slash, which leaves its start where a port would be.
        if (authority.contains("@") || (address.contains("@") && authority.matches("[^\\[]*:.*\\D.*"))) {
            throw new WrongCallException("An input's " + scheme + MARK
                    + " address holds a user or a secret. Leave that out: credentials come from the environment.");
        }
        return roots.computeIfAbsent(
                scheme + MARK + authority, unused -> provider(scheme).root(scheme, authority, hadoopSettings));
    }

    FileEntry file(String address) {
        FileEntry entry = root(address);
        for (String part : parts(address)) {
            entry = entry.child(part);
        }
        return entry;
    }

    private static String afterScheme(String address) {
        return address.substring(address.indexOf(MARK) + MARK.length());
    }

    private static FileSystemProvider provider(String scheme) {
        Set<String> known = new TreeSet<>();
        for (FileSystemProvider provider : ServiceLoader.load(FileSystemProvider.class)) {
            if (provider.schemes().contains(scheme)) {
                return provider;
            }
            known.addAll(provider.schemes());
        }
        throw new WrongCallException("Cannot read " + scheme + MARK + " addresses"
                + (known.isEmpty()
                        ? "; hdfs:// and s3:// need lading-remote on the class path"
                        : ", only " + String.join(MARK + ", ", known) + MARK)
                + ". Name a file on this machine, or pipe it to standard input and name -.");
    }
}
