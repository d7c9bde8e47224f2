package io.lading.internal.compat.cdap;

import io.lading.internal.compat.TranslatedJob;
import java.util.List;
import java.util.Locale;

/** The File source: how its files are cut into the schema's fields. */
record FileSourceStage(CdapStage stage) {
    /** For whole lines. One that holds this character is refused, not cut. */
    private static final String NO_DELIMITER = "\0";

    /** @param loaded the part of the schema that reaches the table */
    void translate(CdapSchema schema, CdapSchema loaded, TranslatedJob.Builder load) {
        stage.reportWithoutEffect(load, "maxSplitSize", "sampleSize", "override", "sheet", "sheetValue");
        stage.literal("referenceName");
        List<String> inputs = new FileSourceListing(stage).list(load);
        inputs.forEach(load::input);
        String pathField = stage.text("pathField", "");
        boolean nameOnly = stage.flag("filenameOnly");
        if (!pathField.isEmpty() && !schema.has(pathField)) {
            throw stage.invalid("pathField", "a field of the schema");
        }
        translateFormat(schema.without(List.of(pathField)), load);
        CdapSchema read = loaded.without(List.of(pathField));
        load.option("--only", String.join(",", read.names()));
        for (CdapSchema.Field field : read.fields()) {
            field.steps().forEach(step -> load.option("--convert", field.name() + "=" + step));
        }
        if (loaded.has(pathField)) {
            load.option("--set", pathField + "=@file");
            if (nameOnly || inputs.get(0).startsWith("/")) {
                load.option("--convert", pathField + (nameOnly ? "=base-name" : "=prefix:file:"));
            }
        }
    }

    private void translateFormat(CdapSchema inFile, TranslatedJob.Builder load) {
        String format = stage.required("format").toLowerCase(Locale.ROOT);
        switch (format) {
            case "csv" -> delimited(",", inFile, load);
            case "tsv" -> delimited("\t", inFile, load);
            case "delimited" ->
                delimited(stage.text("delimiter").isEmpty() ? "," : stage.text("delimiter"), inFile, load);
            case "text" -> lines(inFile, load);
            case "json", "avro", "parquet" -> {
                load.option("--format", format.equals("json") ? "jsonl" : format);
                stage.reportWithoutEffect(load, "skipHeader", "enableQuotedValues", "enableMultilineSupport");
            }
            default -> throw stage.unsupported("the format " + format);
        }
        if (!format.equals("delimited")) {
            stage.reportWithoutEffect(load, "delimiter");
        }
        String encoding = stage.text("fileEncoding", "UTF-8");
        if (!encoding.equalsIgnoreCase("UTF-8") && !format.matches("avro|parquet")) {
            load.option("--encoding", encoding);
        }
        load.option("--decimal-mark", ".");
    }

    private void delimited(String delimiter, CdapSchema inFile, TranslatedJob.Builder load) {
        // Line breaks within quotes are always data.
        stage.flag("enableMultilineSupport");
        splitFields(delimiter, stage.flag("enableQuotedValues") ? "\"" : "", inFile, load);
        if (stage.flag("skipHeader")) {
            load.flag("--header").flag("--check-header");
        } else {
            load.flag("--no-header");
        }
        load.option("--skip-lines", "0");
    }

    private void lines(CdapSchema inFile, TranslatedJob.Builder load) {
        if (!inFile.names().equals(List.of("body"))) {
            throw stage.unsupported("the format text with a field other than body, such as offset");
        }
        stage.reportWithoutEffect(load, "enableQuotedValues", "enableMultilineSupport");
        splitFields(NO_DELIMITER, "", inFile, load);
        load.flag("--no-header").option("--skip-lines", stage.flag("skipHeader") ? "1" : "0");
        load.option("--convert", "body=default:");
    }

    private static void splitFields(String delimiter, String quote, CdapSchema inFile, TranslatedJob.Builder load) {
        load.option("--format", "csv")
                .characters("--delimiter", delimiter)
                .characters("--quote", quote)
                .option("--columns", String.join(",", inFile.names()))
                .option("--null", "");
    }
}
