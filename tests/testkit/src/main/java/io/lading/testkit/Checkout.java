package io.lading.testkit;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the repository's own files from a test of any module. */
public final class Checkout {
    private Checkout() {}

    /** The absolute form of a path that is relative to the repository's root. */
    public static Path path(String relative) {
        for (Path folder = Path.of("").toAbsolutePath(); folder != null; folder = folder.getParent()) {
            if (Files.isDirectory(folder.resolve(".mvn"))) {
                return folder.resolve(relative).normalize();
            }
        }
        throw new IllegalStateException("The tests must run inside a checkout.");
    }
}
