package io.lading.internal.job;

import java.util.regex.Pattern;

/** Spells an option for a message, so that it can be pasted into a shell. */
public final class OptionText {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w=:,./+@-]+");

    private OptionText() {}

    public static String of(String option, String value) {
        return option + " "
                + (NEEDS_NO_QUOTES.matcher(value).matches() ? value : "'" + value.replace("'", "'\\''") + "'");
    }

    /** For an option that takes {@code COLUMN=VALUE}. */
    public static String of(String option, String column, String value) {
        return of(option, column + "=" + value);
    }
}
