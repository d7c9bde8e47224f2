package io.lading.internal.compat.cdap;

import static java.util.stream.Collectors.joining;

import io.lading.RefusedException;
import io.lading.internal.compat.JsonValue;
import io.lading.internal.compat.Translation;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** An exported pipeline that is known to lead from one File source to one sink, and to do nothing else. */
record Export(Stage source, Stage sink) {
    static Export read(Path file, Macros macros, Translation.Builder load) {
        JsonValue config = JsonValue.read(file).get("config");
        List<Stage> stages = config.get("stages").items().stream()
                .map(stage -> new Stage(stage, macros))
                .toList();
        if (stages.isEmpty()) {
            throw new RefusedException(file + " has no config.stages, so it is no exported CDAP pipeline.");
        }
        refuse(stages.stream()
                .filter(stage -> !isSource(stage) && !isSink(stage))
                .toList());
        config.members().forEach((key, value) -> {
            if (key.equalsIgnoreCase("postActions")) {
                refuse(value.items().stream()
                        .map(action -> new Stage(action, macros))
                        .toList());
            } else if (!value.isEmpty() && !key.matches("stages|connections|description|comments")) {
                load.withoutEffect(key);
            }
        });
        Export export = new Export(only(stages, Export::isSource, "File source"), only(stages, Export::isSink, "sink"));
        List<JsonValue> connections = config.get("connections").items();
        if (connections.size() != 1
                || !connections.get(0).text("from").equals(export.source.name())
                || !connections.get(0).text("to").equals(export.sink.name())) {
            throw new RefusedException("The pipeline needs one connection, from " + export.source + " to " + export.sink
                    + ", and no other.");
        }
        return export;
    }

    private static void refuse(List<Stage> others) {
        if (!others.isEmpty()) {
            throw new RefusedException("Lading cannot run " + describe(others)
                    + ". It runs a File source, straight into a Mariadb or Mysql sink.");
        }
    }

    private static Stage only(List<Stage> stages, Predicate<Stage> wanted, String role) {
        List<Stage> found = stages.stream().filter(wanted).toList();
        if (found.size() != 1) {
            throw new RefusedException("The pipeline takes one " + role + ", but has "
                    + (found.isEmpty() ? "none" : describe(found)) + ".");
        }
        return found.get(0);
    }

    private static String describe(List<Stage> stages) {
        return stages.stream().map(Stage::toString).collect(joining(", "));
    }

    private static boolean isSource(Stage stage) {
        return stage.is("batchsource", "File");
    }

    private static boolean isSink(Stage stage) {
        return stage.is("batchsink", "Mariadb") || stage.is("batchsink", "Mysql");
    }
}
