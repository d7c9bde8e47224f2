package io.lading.internal.mapping;

import io.lading.internal.server.Sql;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Matches names that differ only in how their words are joined: {@code Valid From}, {@code validFrom}, {@code valid_from}. */
public final class SimilarNames {
    /** Not at either end, where it marks a name such as {@code _id}, nor between digits, where it separates two numbers. */
    private static final Pattern WORD_SEPARATOR =
            Pattern.compile("(?<=\\p{L})[\\h_.-]+(?=[\\p{L}\\d])|(?<=\\d)[\\h_.-]+(?=\\p{L})");

    private SimilarNames() {}

    /**
     * The column for each field that has none of its own name, where the two are each other's only candidate.
     *
     * @param fields those that have no column yet
     * @param columns those that nothing fills yet
     */
    public static Map<String, String> match(Collection<String> fields, Collection<String> columns) {
        Map<String, String> matches = new LinkedHashMap<>();
        if (!fields.isEmpty()) {
            Map<String, List<String>> columnsByWords = byWords(columns);
            byWords(fields).forEach((words, alike) -> {
                List<String> candidates = columnsByWords.getOrDefault(words, List.of());
                if (alike.size() == 1 && candidates.size() == 1) {
                    matches.put(alike.get(0), candidates.get(0));
                }
            });
        }
        return matches;
    }

    public static String note(String field, String column) {
        return "Field \"" + field + "\" feeds column \"" + column + "\", the only one with a name like it.";
    }

    private static Map<String, List<String>> byWords(Collection<String> names) {
        return names.stream()
                .collect(Collectors.groupingBy(
                        name -> WORD_SEPARATOR.matcher(Sql.foldName(name)).replaceAll(""),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }
}
