package io.lading.internal.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Where Lading keeps its files, by the XDG convention. */
public final class Folders {
    private Folders() {}

    /** The folder for what can be fetched or built again. */
    public static Path cache(Map<String, String> environment) {
        return variable(environment, "XDG_CACHE_HOME")
                .orElseGet(() -> userHome(environment).resolve(".cache"))
                .resolve("lading");
    }

    static Path data(Map<String, String> environment) {
        return variable(environment, "LADING_HOME")
                .orElseGet(() -> variable(environment, "XDG_DATA_HOME")
                        .orElseGet(() -> userHome(environment).resolve(".local/share"))
                        .resolve("lading"));
    }

    /** Removes a folder with all that is in it, if it exists. Follows no link. */
    public static void delete(Path folder) throws IOException {
        if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    private static Path userHome(Map<String, String> environment) {
        return variable(environment, "HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
    }

    private static Optional<Path> variable(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "");
        return value.isEmpty() ? Optional.empty() : Optional.of(Path.of(value).toAbsolutePath());
    }
}
