package io.lading.internal.mapping;

import io.lading.RefusedException;
import io.lading.internal.server.Sql;
import io.lading.spi.RowReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Names that differ only in case, as {@code t} and {@code T} do, become the columns {@code t} and {@code T_2}. From then
 * on their spelling says which is which, since another file may have them in the other order, or only one of them.
 *
 * @param columns as they are spelled
 */
record CaseCollisions(Set<String> columns) {
    /** The fields' names, with twins numbered as the columns have them. */
    List<FieldName> name(List<FieldName> fields) {
        List<FieldName> named = new ArrayList<>(fields);
        Map<String, List<Integer>> groups = IntStream.range(0, fields.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        field -> Sql.foldName(fields.get(field).written())));
        for (List<Integer> places : groups.values()) {
            List<Integer> ranked = new ArrayList<>(places);
            ranked.sort(Comparator.comparingInt(field -> rank(fields.get(field).written(), places.size())));
            if (!ranked.equals(places)) {
                List<String> written =
                        new ArrayList<>(named.stream().map(FieldName::written).toList());
                for (int turn = 0; turn < places.size(); turn++) {
                    written.set(places.get(turn), fields.get(ranked.get(turn)).written());
                }
                List<FieldName> inTurn = FieldName.of(written);
                for (int turn = 0; turn < places.size(); turn++) {
                    named.set(ranked.get(turn), inTurn.get(places.get(turn)));
                }
            }
        }
        return named;
    }

    private int rank(String spelling, int twins) {
        return columns.contains(spelling)
                ? 1
                : IntStream.rangeClosed(2, twins)
                        .filter(copy -> columns.contains(spelling + "_" + copy))
                        .findFirst()
                        .orElse(Integer.MAX_VALUE);
    }

    /** Refuses a file whose field would go to the first twin's column, though it is spelled as the second. */
    void requireNoLoneSecond(RowReader source, List<ColumnSource> feeds, Predicate<String> isMapped) {
        Set<String> fed = feeds.stream().map(ColumnSource::column).collect(Collectors.toSet());
        List<String> spellings = new ArrayList<>(Objects.requireNonNullElse(source.header(), List.of()));
        spellings.removeIf(isMapped);
        spellings.addAll(source.joinedNames());
        for (String spelling : spellings) {
            String second = spelling + "_2";
            if (columns.contains(second)
                    && !fed.contains(second)
                    && !columns.contains(spelling)
                    && Sql.isAmong(spelling, fed)) {
                throw new RefusedException(
                        source.file().name() + " has a field \"" + spelling + "\", which may be meant for column \""
                                + second + "\" or for the column of its name in another case. "
                                + (source.joinedNames().isEmpty()
                                        ? "Say which with --map, or rename the field."
                                        : "Rename the field."));
            }
        }
    }
}
