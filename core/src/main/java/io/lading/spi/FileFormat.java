package io.lading.spi;

import java.util.Collection;

/** A file format that another module adds, found through {@link java.util.ServiceLoader} only when a file needs it. */
public interface FileFormat {
    /** As {@code --format} spells it. */
    String name();

    /** Opens a file as rows. {@code knownNames} are names that a header would hold, and may be empty. */
    RowReader open(InputFile file, ReadSettings settings, Collection<String> knownNames);
}
