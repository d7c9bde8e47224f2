package io.lading.internal.compat.cdap;

import io.lading.internal.compat.TranslatedJob;
import java.util.Locale;

/** The MariaDB or MySQL sink: the table, the operation and the columns. */
record SinkStage(CdapStage stage) {
    /** Returns the part of the incoming schema that reaches the table. */
    CdapSchema translate(CdapSchema incoming, TranslatedJob.Builder load) {
        new SinkConnection(stage).translate(load);
        load.option("--table", stage.required("tableName")).flag("--no-create").flag("--repeat");
        if (!stage.literal("referenceName").isBlank()) {
            load.option("--label", stage.literal("referenceName"));
        }
        CdapSchema loaded = subset(incoming, load);
        translateOperation(loaded, load);
        return loaded;
    }

    private CdapSchema subset(CdapSchema incoming, TranslatedJob.Builder load) {
        String json = stage.text("schema", stage.outputSchema());
        if (json.isBlank()) {
            return incoming;
        }
        CdapSchema output = CdapSchema.parse(json);
        if (!output.names().stream().allMatch(incoming::has)) {
            throw stage.invalid(
                    "the output schema",
                    "a subset of the source's, which lacks "
                            + output.without(incoming.names()).names());
        }
        CdapSchema leftOut = incoming.without(output.names());
        if (!leftOut.fields().isEmpty()) {
            load.notice("Not in the sink's output schema, so not loaded: " + String.join(", ", leftOut.names()) + ".");
        }
        return incoming.only(output.names());
    }

    private void translateOperation(CdapSchema loaded, TranslatedJob.Builder load) {
        String operation = stage.text("operationName", "insert").toLowerCase(Locale.ROOT);
        String key = stage.text("relationTableKey", "");
        if (!operation.matches("insert|update|upsert")) {
            throw stage.invalid("operationName", "insert, update or upsert");
        }
        if (operation.equals("insert") != key.isEmpty()) {
            throw stage.invalid("relationTableKey", "given for update and upsert, and for no insert");
        }
        if (key.isEmpty()) {
            return;
        }
        for (String field : key.split(",", -1)) {
            if (!loaded.has(field.strip())) {
                throw stage.invalid(
                        "relationTableKey", "a list of the loaded fields, and \"" + field.strip() + "\" is none");
            }
        }
        load.option("--mode", operation).option("--key", key);
    }
}
