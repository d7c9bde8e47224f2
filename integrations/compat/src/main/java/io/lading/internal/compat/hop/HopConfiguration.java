package io.lading.internal.compat.hop;

import io.lading.internal.compat.JobFiles;
import io.lading.internal.compat.JsonValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An installation's {@code hop-config.json}, which names its projects and environments. It is empty if absent. */
record HopConfiguration(Path folder, JsonValue content) {
    static final String FOLDER_VARIABLE = "HOP_CONFIG_FOLDER";
    static final String PROJECT_FILE = "project-config.json";

    /** A project's folder, and its configuration file there. */
    record Home(Path folder, Path file) {
        JsonValue read() {
            return JsonValue.read(file);
        }
    }

    static HopConfiguration find(Map<String, String> environment, HopVariables variables) {
        String given = variables.get(FOLDER_VARIABLE);
        Path folder = Path.of(given.isEmpty() ? environment.getOrDefault(FOLDER_VARIABLE, "config") : given)
                .toAbsolutePath();
        Path file = folder.resolve("hop-config.json");
        return new HopConfiguration(folder, Files.exists(file) ? JsonValue.read(file) : JsonValue.MISSING);
    }

    JsonValue environment(String name) {
        return entry("lifecycleEnvironments", "name", name);
    }

    @Nullable
    Home project(String name, HopVariables variables) {
        JsonValue project = entry("projectConfigurations", "projectName", name);
        if (project.isEmpty()) {
            return null;
        }
        // Hop runs in the folder that holds its config folder.
        Path home = folder.resolveSibling(
                JobFiles.withoutFileScheme(variables.resolve(project.text("projectHome"), "projectHome")));
        String file = project.text("configFilename");
        return new Home(home, home.resolve(file.isEmpty() ? PROJECT_FILE : file));
    }

    private JsonValue entry(String list, String key, String name) {
        return content.get("projectsConfig").get(list).items().stream()
                .filter(entry -> entry.text(key).equalsIgnoreCase(name))
                .findFirst()
                .orElse(JsonValue.MISSING);
    }
}
