package io.lading.internal.compat.hop;

import io.lading.LadingException;
import io.lading.internal.compat.TranslatedJob;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A field of the input step: its type, masks and NULL rules, and what the loader's format does with it. */
final class HopField {
    private static final String CURRENCY_SIGN = "\u00a4";
    private static final int LENGTH_FOR_WHOLE_WORDS = 3;

    private final XmlElement field;
    private final XmlElement step;

    HopField(XmlElement field, XmlElement step) {
        this.field = field;
        this.step = step;
    }

    /** The name in Lading's lists, in which a comma would end it. */
    String name() {
        return field.word("name").replace(',', ' ');
    }

    boolean isCalled(String name) {
        return field.word("name").equalsIgnoreCase(name);
    }

    /** @param format the loader's {@code field_format_ok} */
    void translate(String column, String format, HopConnection connection, TranslatedJob.Builder load) {
        if (field.flag("repeat") || field.flag("ignore")) {
            throw unsupported(field.flag("repeat") ? "<repeat>" : "<ignore>");
        }
        String type = field.word("type").toLowerCase(Locale.ROOT);
        boolean isText = type.matches("|string|none|-|binary");
        boolean lazy = step.flag("lazy_conversion");
        boolean auto = format.equals("AUTO_FORMAT");
        List<String> steps = cleaningSteps(isText);
        switch (type) {
            case "integer", "number", "bignumber" -> {
                boolean reprints = !lazy || format.equals("NUMBER") || (auto && type.equals("number"));
                addNumberSteps(column, reprints, steps, load);
            }
            case "date", "timestamp" -> {
                String pattern = datePattern();
                if (!pattern.isEmpty()) {
                    load.option("--date-format", column + "=" + pattern);
                }
                if (format.equals("DATE") || (auto && type.equals("date"))) {
                    steps.add("day");
                } else if (format.equals("TIMESTAMP") || auto) {
                    steps.add("second");
                }
            }
            case "boolean" -> steps.add(lazy ? "boolean" : "boolean:" + booleanWords(connection));
            default -> {
                if (!isText) {
                    throw unsupported("the type " + field.word("type"));
                }
            }
        }
        steps.forEach(each -> load.option("--convert", column + "=" + each));
    }

    private List<String> cleaningSteps(boolean isText) {
        List<String> steps = new ArrayList<>();
        String marker = field.text("nullif", "null_string");
        if (!marker.isEmpty()) {
            steps.add("null-if:" + marker);
        }
        switch (field.word("trim_type").toLowerCase(Locale.ROOT)) {
            case "", "none" -> {}
            case "left" -> steps.add("trim-left");
            case "right" -> steps.add("trim-right");
            case "both" -> steps.add("trim");
            default -> throw unsupported("the <trim_type> " + field.word("trim_type"));
        }
        String fallback = field.text("ifnull", "if_null_value");
        if (!fallback.isEmpty() && !isText) {
            steps.add("null-if:");
        }
        // A lazy step sends an empty text as it is, where others send NULL.
        if (!fallback.isEmpty() || (isText && step.flag("lazy_conversion"))) {
            steps.add("default:" + fallback);
        }
        return steps;
    }

    /** @param reprints whether a column of text gets the number, and not the file's spelling of it */
    private void addNumberSteps(String column, boolean reprints, List<String> steps, TranslatedJob.Builder load) {
        String mask = numberMask();
        if (!mask.isEmpty()) {
            steps.add("mask:" + mask);
        }
        String mark = decimalMark();
        if (mark.isEmpty()) {
            return;
        }
        if (reprints || !mask.isEmpty()) {
            steps.add("number:" + mark);
        } else {
            load.option("--decimal-mark", column + "=" + mark);
        }
    }

    /** Empty if the step leaves it to the locale of Hop's machine, so that the whole column must decide. */
    private String decimalMark() {
        String decimal = field.word("decimal");
        String group = field.word("group");
        if (!decimal.matches("[.,]?")
                || !group.matches("[.,'\u2019\u00a0\u202f]?")
                || (!decimal.isEmpty() && decimal.equals(group))) {
            throw unsupported("the decimal mark \"" + decimal + "\" with the grouping mark \"" + group + "\"");
        }
        return !decimal.isEmpty() ? decimal : group.equals(".") ? "," : group.equals(",") ? "." : "";
    }

    /** Empty if the mask puts nothing but a minus sign round the digits. */
    private String numberMask() {
        String mask = field.text("format");
        String currency = field.text("currency");
        if (mask.contains(CURRENCY_SIGN + CURRENCY_SIGN) || (mask.contains(CURRENCY_SIGN) && currency.isEmpty())) {
            throw unsupported("the mask " + mask + ", whose currency is that of Hop's machine");
        }
        String pattern = mask.replace(CURRENCY_SIGN, "'" + currency.replace("'", "''") + "'");
        try {
            DecimalFormat format = new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
            boolean plain =
                    (format.getPositivePrefix() + format.getPositiveSuffix() + format.getNegativeSuffix()).isBlank()
                            && format.getNegativePrefix().strip().equals("-");
            return plain ? "" : pattern;
        } catch (IllegalArgumentException malformed) {
            throw unsupported("the number mask " + mask);
        }
    }

    private String datePattern() {
        String mask = field.word("format");
        String locale = step.word("date_format_locale");
        if (DateMask.hasWords(mask) && !locale.matches("|en([_-].*)?")) {
            throw unsupported("the date mask " + mask + " in the locale " + locale);
        }
        try {
            return DateMask.toPattern(mask);
        } catch (IllegalArgumentException reason) {
            throw unsupported("the date mask " + mask + " (" + reason.getMessage() + ")");
        }
    }

    private String booleanWords(HopConnection connection) {
        if (connection.isOn("SUPPORTS_BOOLEAN_DATA_TYPE")) {
            return "1/0";
        }
        return field.number("length", -1) >= LENGTH_FOR_WHOLE_WORDS ? "true/false" : "Y/N";
    }

    private LadingException unsupported(String what) {
        return HopPipeline.unsupported(step, "a field \"" + field.word("name") + "\" with " + what);
    }
}
