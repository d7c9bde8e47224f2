package io.lading.spi;

import java.io.Serializable;
import java.util.List;

/**
 * What a load tells a part when it opens it. Equal requests must give the same rows, in any JVM.
 *
 * @param settings the job's options for reading a file; a part that is no file may ignore them
 * @param knownNames names that a header would hold, such as the table's columns; may be empty
 */
public record ReadRequest(ReadSettings settings, List<String> knownNames) implements Serializable {
    /** Leaves everything to detection. */
    public static final ReadRequest DETECT = new ReadRequest(ReadSettings.DETECT, List.of());

    /** Copies the list. */
    public ReadRequest {
        knownNames = List.copyOf(knownNames);
    }
}
