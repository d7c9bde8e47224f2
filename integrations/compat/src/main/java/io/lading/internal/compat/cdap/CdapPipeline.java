package io.lading.internal.compat.cdap;

import static java.util.stream.Collectors.joining;

import io.lading.RefusedException;
import io.lading.internal.compat.JsonValue;
import io.lading.internal.compat.TranslatedJob;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** An exported pipeline that is known to lead from one File source to one sink, and to do nothing else. */
record CdapPipeline(CdapStage source, CdapStage sink) {
    static CdapPipeline read(Path file, CdapMacros macros, TranslatedJob.Builder load) {
        JsonValue config = JsonValue.read(file).get("config");
        List<CdapStage> stages = config.get("stages").items().stream()
                .map(stage -> new CdapStage(stage, macros))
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
                        .map(action -> new CdapStage(action, macros))
                        .toList());
            } else if (!value.isEmpty() && !key.matches("stages|connections|description|comments")) {
                load.withoutEffect(key);
            }
        });
        CdapPipeline pipeline = new CdapPipeline(
                only(stages, CdapPipeline::isSource, "File source"), only(stages, CdapPipeline::isSink, "sink"));
        List<JsonValue> connections = config.get("connections").items();
        if (connections.size() != 1
                || !connections.get(0).text("from").equals(pipeline.source.name())
                || !connections.get(0).text("to").equals(pipeline.sink.name())) {
            throw new RefusedException("The pipeline needs one connection, from " + pipeline.source + " to "
                    + pipeline.sink + ", and no other.");
        }
        return pipeline;
    }

    private static void refuse(List<CdapStage> others) {
        if (!others.isEmpty()) {
            throw new RefusedException("Lading cannot run " + describe(others)
                    + ". It runs a File source, straight into a Mariadb or Mysql sink.");
        }
    }

    private static CdapStage only(List<CdapStage> stages, Predicate<CdapStage> wanted, String role) {
        List<CdapStage> found = stages.stream().filter(wanted).toList();
        if (found.size() != 1) {
            throw new RefusedException("The pipeline takes one " + role + ", but has "
                    + (found.isEmpty() ? "none" : describe(found)) + ".");
        }
        return found.get(0);
    }

    private static String describe(List<CdapStage> stages) {
        return stages.stream().map(CdapStage::toString).collect(joining(", "));
    }

    private static boolean isSource(CdapStage stage) {
        return stage.is("batchsource", "File");
    }

    private static boolean isSink(CdapStage stage) {
        return stage.is("batchsink", "Mariadb") || stage.is("batchsink", "Mysql");
    }
}
