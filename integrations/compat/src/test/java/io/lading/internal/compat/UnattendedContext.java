package io.lading.internal.compat;

import java.util.Map;

/** A context that has an environment, and neither a terminal nor a server of its own. */
public record UnattendedContext(Map<String, String> environment) implements TranslationContext {
    @Override
    public boolean namesServer() {
        return false;
    }

    @Override
    public byte[] read(String address, Map<String, String> hadoopSettings) {
        throw new AssertionError("No file is to be fetched: " + address);
    }

    @Override
    public String askPassword() {
        throw new AssertionError("Nobody is there to ask");
    }
}
