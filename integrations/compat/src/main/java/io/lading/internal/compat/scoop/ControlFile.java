package io.lading.internal.compat.scoop;

import io.lading.Options;
import io.lading.RefusedException;
import io.lading.internal.compat.JsonValue;
import io.lading.internal.compat.TranslatedJob;
import java.nio.file.Path;
import java.util.List;

/** Scoop's JSON control file, whose keys name fields by their headers. */
final class ControlFile {
    private static final List<String> TEXTS =
            List.of("datasetName", "description", "timestampColumn", "timestampFormat");
    private static final List<String> OBJECTS = List.of("columnMappings", "columnSemantics");
    private static final String EXCLUDED = "excludeColumns";

    private final Path file;
    private final JsonValue json;

    ControlFile(Path file) {
        this.file = file;
        json = JsonValue.read(file);
        if (!json.text().isEmpty() || !json.items().isEmpty()) {
            throw new RefusedException(file + " must hold one JSON object.");
        }
        json.members().forEach(this::check);
    }

    /** A misspelt key would load what it was meant to leave out. */
    private void check(String key, JsonValue value) {
        String expected;
        if (TEXTS.contains(key)) {
            expected = value.items().isEmpty() && value.members().isEmpty() ? null : "a string";
        } else if (OBJECTS.contains(key)) {
            expected = value.text().isEmpty() && value.items().isEmpty() ? null : "an object";
        } else if (key.equals(EXCLUDED)) {
            expected = value.text().isEmpty() && value.members().isEmpty() ? null : "an array";
        } else {
            throw new RefusedException(file + " has the unknown key \"" + key + "\". The keys are "
                    + String.join(", ", TEXTS) + ", " + String.join(", ", OBJECTS) + " and " + EXCLUDED + ".");
        }
        if (expected != null) {
            throw new RefusedException(file + ": " + key + " must be " + expected + ".");
        }
    }

    void applyTo(TranslatedJob.Builder load) {
        String dataset = json.text("datasetName").strip();
        if (!dataset.isEmpty()) {
            load.option("--table", dataset).option("--label", dataset);
        }
        if (!json.text("description").isBlank()) {
            load.option("--table-comment", json.text("description"));
        }
        json.get(EXCLUDED).items().forEach(header -> load.option("--exclude", Options.list(List.of(header.text()))));
        json.get("columnMappings").members().forEach((header, column) -> {
            if (!isExcluded(header)) {
                load.option("--map", column.text().strip() + "=" + header);
            }
        });
        json.get("columnSemantics").members().forEach((header, meaning) -> {
            if (!isExcluded(header)) {
                load.option("--comment", column(header) + "=" + meaning.text());
            }
        });
        applyTimestamp(load);
    }

    private void applyTimestamp(TranslatedJob.Builder load) {
        String header = json.text("timestampColumn");
        String pattern = json.text("timestampFormat");
        if (header.isBlank()) {
            if (!pattern.isBlank()) {
                load.withoutEffect("timestampFormat");
            }
            return;
        }
        if (isExcluded(header)) {
            throw new RefusedException(file + " names \"" + header + "\" as timestampColumn, and also excludes it.");
        }
        // With its type given, a value that is no time is refused, and cannot turn the column into text.
        String column = column(header);
        load.option("--type", column + "=" + type(pattern)).option("--index", Options.list(List.of(column)));
        if (!pattern.isBlank()) {
            load.option("--date-format", column + "=" + pattern);
        }
    }

    private static String type(String pattern) {
        String letters = pattern.replaceAll("'[^']*'", "");
        if (pattern.isBlank()) {
            return "DATETIME(6)";
        }
        long digits =
                Math.min(6, letters.chars().filter(letter -> letter == 'S').count());
        return !letters.matches(".*[HhKk].*") ? "DATE" : digits == 0 ? "DATETIME" : "DATETIME(" + digits + ")";
    }

    private String column(String header) {
        return json.get("columnMappings").members().entrySet().stream()
                .filter(mapping -> mapping.getKey().strip().equalsIgnoreCase(header.strip()))
                .map(mapping -> mapping.getValue().text())
                .findFirst()
                .orElse(header)
                .strip();
    }

    private boolean isExcluded(String header) {
        return json.get(EXCLUDED).items().stream()
                .anyMatch(item -> item.text().strip().equalsIgnoreCase(header.strip()));
    }
}
