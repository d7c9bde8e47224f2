package io.lading.internal.compat.hop;

import static java.util.stream.Collectors.joining;

import io.lading.RefusedException;
import io.lading.internal.compat.TranslatedJob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV file input or Text file input: the files, how they are cut, and their fields. */
final class InputStep {
    private static final List<String> CHANGE_ROWS = List.of(
            "accept_filenames",
            "line_wrapped",
            "layout_paged",
            "prependFileName",
            "skip_bad_files",
            "ignore_fields",
            "ignoreFields");
    private static final List<String> TUNING =
            List.of("buffer_size", "parallel", "add_filename_result", "add_to_result_filenames", "date_format_lenient");

    private final XmlElement step;
    private final HopVariables variables;
    private final List<HopField> fields;

    InputStep(XmlElement step, HopVariables variables) {
        this.step = step;
        this.variables = variables;
        fields = step.child("fields").children("field").stream()
                .map(field -> new HopField(field, step))
                .toList();
    }

    /** Null if the file holds no such field. */
    @Nullable
    HopField field(String name) {
        return fields.stream().filter(field -> field.isCalled(name)).findFirst().orElse(null);
    }

    /** Feeds a column from a field that the step adds to those of the file. */
    void translateAddedField(String name, String column, TranslatedJob.Builder load) {
        boolean shortName = name.equalsIgnoreCase(step.word("shortFileFieldName"));
        if (!shortName && !(step.flag("include") && name.equalsIgnoreCase(step.word("include_field")))) {
            throw new RefusedException("Column \"" + column + "\" takes the field \"" + name
                    + "\", which is not among the file's fields in step \"" + step.text("name")
                    + "\". Of the fields that a step can add, Lading supports the file's name and short name.");
        }
        load.option("--set", column + "=@file");
        if (shortName) {
            load.option("--convert", column + "=base-name");
        }
    }

    /** @param loaderCharacterSet what the loader tells the server about the bytes that it sends */
    void translate(String loaderCharacterSet, TranslatedJob.Builder load) {
        refuseWhatChangesRows();
        InputStepFiles.of(step, variables).forEach(load::input);
        TUNING.stream().filter(name -> !step.word(name).matches("N?")).forEach(load::withoutEffect);
        String separator = variables.resolve(step, "separator");
        if (separator.isEmpty()) {
            throw HopPipeline.unsupported(step, "an empty <separator>");
        }
        load.option("--format", "csv").characters("--delimiter", separator);
        String quote = mark("enclosure");
        String escape = mark("escapechar");
        load.characters("--quote", quote);
        if (!escape.isEmpty() && !escape.equals(quote)) {
            load.characters("--escape", escape).flag("--escape-marks-only");
        }
        translateEncoding(loaderCharacterSet, load);
        translateHeaderAndFooter(load);
        load.option("--columns", fields.stream().map(HopField::name).collect(joining(",")));
        load.option("--null", "");
    }

    private void refuseWhatChangesRows() {
        for (String flag : CHANGE_ROWS) {
            if (step.flag(flag)) {
                throw HopPipeline.unsupported(step, "<" + flag + ">");
            }
        }
        if (step.flag("error_ignored")) {
            throw new RefusedException(HopPipeline.unsupported(step, "<error_ignored>")
                            .getMessage() + " Turn it off, and let --max-rejects set bad rows aside.");
        }
        if (!step.child("filters").children("filter").isEmpty()
                || !step.word("filter_string").isEmpty()) {
            throw HopPipeline.unsupported(step, "a <filter>");
        }
        if (step.number("limit", 0) > 0) {
            throw HopPipeline.unsupported(step, "a <limit>");
        }
        String type = step.word("file_type") + step.child("file").word("type");
        if (!type.matches("(?i)(csv)*")) {
            throw HopPipeline.unsupported(step, "the file type " + type);
        }
        if (fields.isEmpty()) {
            throw new RefusedException("Step \"" + step.text("name") + "\" lists no fields.");
        }
    }

    private String mark(String name) {
        String mark = variables.resolve(step, name);
        if (!mark.matches("[\\x00-\\x7F&&\\S]?")) {
            throw HopPipeline.unsupported(step, "an <" + name + "> that is not one ASCII character");
        }
        return mark;
    }

    private void translateEncoding(String loaderCharacterSet, TranslatedJob.Builder load) {
        String encoding = variables.resolve(step, "encoding").strip();
        // Lazy fields reach the server as the file's own bytes, so the loader's word is about the file.
        if (encoding.isEmpty() && step.flag("lazy_conversion")) {
            encoding = loaderCharacterSet.replaceFirst("(?i)^latin1$", "windows-1252");
        }
        if (encoding.isEmpty()) {
            encoding = variables.givenProperty("file.encoding");
        }
        if (!encoding.matches("(?i)|utf-?8(mb[34])?|binary")) {
            load.option("--encoding", encoding);
        }
    }

    private void translateHeaderAndFooter(TranslatedJob.Builder load) {
        int headerLines = step.flag("header") ? step.number("nr_headerlines", 1) : 0;
        if (headerLines == 1) {
            load.flag("--header").flag("--check-header").option("--skip-lines", "0");
        } else {
            load.flag("--no-header").option("--skip-lines", String.valueOf(Math.max(0, headerLines)));
        }
        int footerLines = step.flag("footer") ? step.number("nr_footerlines", 1) : 0;
        if (footerLines > 0) {
            if (!step.flag("noempty")) {
                throw HopPipeline.unsupported(step, "a <footer> that counts empty lines, as <noempty> is off");
            }
            load.option("--skip-footer", String.valueOf(footerLines));
        }
    }
}
