package io.lading.internal.compat.cdap;

import io.lading.internal.compat.Translation;
import java.util.List;
import java.util.Locale;

/** The File source: how its files are cut into the schema's fields. */
record FileSourceStage(Stage stage) {
    /** For whole lines. One that holds this character is refused, not cut. */
    private static final String NO_DELIMITER = "\0";

    /** @param loaded the part of the schema that reaches the table */
    void translate(Schema schema, Schema loaded, Translation.Builder load) {
        stage.nameWithoutEffect(load, "maxSplitSize", "sampleSize", "override", "sheet", "sheetValue");
        stage.literal("referenceName");
        List<String> inputs = new SourceFiles(stage).list(load);
        inputs.forEach(load::input);
        String pathField = stage.text("pathField", "");
        boolean nameOnly = stage.flag("filenameOnly");
        if (!pathField.isEmpty() && !schema.has(pathField)) {
            throw stage.wrong("pathField", "a field of the schema");
        }
        translateFormat(schema.filter(List.of(pathField), false), load);
        Schema read = loaded.filter(List.of(pathField), false);
        load.option("--only", String.join(",", read.names()));
        for (Schema.Field field : read.fields()) {
            field.steps().forEach(step -> load.option("--convert", field.name() + "=" + step));
        }
        if (loaded.has(pathField)) {
            load.option("--set", pathField + "=@file");
            if (nameOnly || inputs.get(0).startsWith("/")) {
                load.option("--convert", pathField + (nameOnly ? "=base-name" : "=prefix:file:"));
            }
        }
    }

    private void translateFormat(Schema inFile, Translation.Builder load) {
        String format = stage.required("format").toLowerCase(Locale.ROOT);
        switch (format) {
            case "csv" -> delimited(",", inFile, load);
            case "tsv" -> delimited("\t", inFile, load);
            case "delimited" ->
                delimited(stage.text("delimiter").isEmpty() ? "," : stage.text("delimiter"), inFile, load);
            case "text" -> lines(inFile, load);
            case "json", "avro", "parquet" -> {
                load.option("--format", format.equals("json") ? "jsonl" : format);
                stage.nameWithoutEffect(load, "skipHeader", "enableQuotedValues", "enableMultilineSupport");
            }
            default -> throw stage.unsupported("the format " + format);
        }
        if (!format.equals("delimited")) {
            stage.nameWithoutEffect(load, "delimiter");
        }
        String encoding = stage.text("fileEncoding", "UTF-8");
        if (!encoding.equalsIgnoreCase("UTF-8") && !format.matches("avro|parquet")) {
            load.option("--encoding", encoding);
        }
        load.option("--decimal-mark", ".");
    }

    private void delimited(String delimiter, Schema inFile, Translation.Builder load) {
        // Line breaks within quotes are always data.
        stage.flag("enableMultilineSupport");
        cut(delimiter, stage.flag("enableQuotedValues") ? "\"" : "", inFile, load);
        if (stage.flag("skipHeader")) {
            load.flag("--header").flag("--check-header");
        } else {
            load.flag("--no-header");
        }
        load.option("--skip-lines", "0");
    }

    private void lines(Schema inFile, Translation.Builder load) {
        if (!inFile.names().equals(List.of("body"))) {
            throw stage.unsupported("the format text with a field other than body, such as offset");
        }
        stage.nameWithoutEffect(load, "enableQuotedValues", "enableMultilineSupport");
        cut(NO_DELIMITER, "", inFile, load);
        load.flag("--no-header").option("--skip-lines", stage.flag("skipHeader") ? "1" : "0");
        load.option("--convert", "body=default:");
    }

    private static void cut(String delimiter, String quote, Schema inFile, Translation.Builder load) {
        load.option("--format", "csv")
                .characters("--delimiter", delimiter)
                .characters("--quote", quote)
                .option("--columns", String.join(",", inFile.names()))
                .option("--null", "");
    }
}
