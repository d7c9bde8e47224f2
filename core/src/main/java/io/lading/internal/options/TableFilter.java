package io.lading.internal.options;

import static java.util.stream.Collectors.joining;

import io.lading.Option;
import io.lading.Options;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a source's tables by name. In a pattern, {@code *} stands for any text, and case does not matter. A pattern
 * with a dot is compared with the qualified name too.
 */
public final class TableFilter {
    private final List<Pattern> included;
    private final List<Pattern> skipped;

    private TableFilter(List<Pattern> included, List<Pattern> skipped) {
        this.included = included;
        this.skipped = skipped;
    }

    public static TableFilter of(Options options) {
        return new TableFilter(patterns(options, Option.TABLES), patterns(options, Option.SKIP_TABLES));
    }

    private static List<Pattern> patterns(Options options, Option option) {
        return options.names(option).stream()
                .map(name -> Arrays.stream(name.split("\\*+", -1))
                        .map(Pattern::quote)
                        .collect(joining(".*")))
                .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL))
                .toList();
    }

    public boolean takesAll() {
        return included.isEmpty() && skipped.isEmpty();
    }

    /** Whether a table is taken. Its database and its schema can each qualify its name, or both in that order. */
    public boolean takes(@Nullable String database, @Nullable String schema, String table) {
        List<String> qualified = new ArrayList<>();
        if (database != null) {
            qualified.add(database + "." + table);
        }
        if (schema != null) {
            qualified.add(schema + "." + table);
        }
        if (database != null && schema != null) {
            qualified.add(database + "." + schema + "." + table);
        }
        return (included.isEmpty() || matches(included, table, qualified)) && !matches(skipped, table, qualified);
    }

    private static boolean matches(List<Pattern> patterns, String table, List<String> qualified) {
        return patterns.stream()
                .anyMatch(pattern -> pattern.matcher(table).matches()
                        || (hasDot(pattern) && qualified.stream().anyMatch(pattern.asMatchPredicate())));
    }

    private static boolean hasDot(Pattern pattern) {
        return pattern.pattern().replace(".*", "").contains(".");
    }
}
