package io.lading.internal.compat.cdap;

import io.lading.internal.compat.Translation;
import java.util.Locale;

/** The MariaDB or MySQL sink: the table, the operation and the columns. */
record Sink(Stage stage) {
    /** Returns the part of the incoming schema that reaches the table. */
    Schema translate(Schema incoming, Translation.Builder load) {
        new SinkConnection(stage).translate(load);
        load.option("--table", stage.required("tableName")).flag("--no-create").flag("--repeat");
        if (!stage.literal("referenceName").isBlank()) {
            load.option("--label", stage.literal("referenceName"));
        }
        Schema loaded = subset(incoming, load);
        translateOperation(loaded, load);
        return loaded;
    }

    private Schema subset(Schema incoming, Translation.Builder load) {
        String json = stage.text("schema", stage.outputSchema());
        if (json.isBlank()) {
            return incoming;
        }
        Schema output = Schema.parse(json);
        if (!output.names().stream().allMatch(incoming::has)) {
            throw stage.wrong(
                    "the output schema",
                    "a subset of the source's, which lacks "
                            + output.filter(incoming.names(), false).names());
        }
        Schema leftOut = incoming.filter(output.names(), false);
        if (!leftOut.fields().isEmpty()) {
            load.notice("Not in the sink's output schema, so not loaded: " + String.join(", ", leftOut.names()) + ".");
        }
        return incoming.filter(output.names(), true);
    }

    private void translateOperation(Schema loaded, Translation.Builder load) {
        String operation = stage.text("operationName", "insert").toLowerCase(Locale.ROOT);
        String key = stage.text("relationTableKey", "");
        if (!operation.matches("insert|update|upsert")) {
            throw stage.wrong("operationName", "insert, update or upsert");
        }
        if (operation.equals("insert") != key.isEmpty()) {
            throw stage.wrong("relationTableKey", "given for update and upsert, and for no insert");
        }
        if (key.isEmpty()) {
            return;
        }
        for (String field : key.split(",", -1)) {
            if (!loaded.has(field.strip())) {
                throw stage.wrong(
                        "relationTableKey", "a list of the loaded fields, and \"" + field.strip() + "\" is none");
            }
        }
        load.option("--mode", operation).option("--key", key);
    }
}
