package io.lading.internal.compat;

import io.lading.support.InputFiles;
import java.util.Map;

/** What a {@link JobTranslator} may ask of the command line that runs it. */
public interface TranslationContext {
    Map<String, String> environment();

    /** Whether {@code --to} was given, so that the tool's own job need name no server. */
    boolean namesServer();

    /** Asks on the terminal. */
    String askPassword();

    /** The content of a small file, on this machine or at an address that {@code load} takes. */
    default byte[] read(String address, Map<String, String> hadoopSettings) {
        return InputFiles.readSmall(address, hadoopSettings);
    }
}
