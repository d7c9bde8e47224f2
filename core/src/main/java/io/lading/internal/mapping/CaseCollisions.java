package io.lading.internal.mapping;

import io.lading.MappingProblem;
import io.lading.Message;
import io.lading.Option;
import io.lading.internal.server.Sql;
import io.lading.spi.RowReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Names that differ only in case, as {@code t} and {@code T} do, become the columns {@code t} and {@code T_2}. From then
 * on their spelling says which is which, since another file may have them in the other order, or only one of them.
 *
 * @param columns as they are spelled
 */
record CaseCollisions(Set<String> columns) {
    /** The fields' names, with those that differ only in case numbered as their columns are. */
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
                for (int rank = 0; rank < places.size(); rank++) {
                    written.set(places.get(rank), fields.get(ranked.get(rank)).written());
                }
                List<FieldName> byRank = FieldName.of(written);
                for (int rank = 0; rank < places.size(); rank++) {
                    named.set(ranked.get(rank), byRank.get(places.get(rank)));
                }
            }
        }
        return named;
    }

    /** Whether a field is spelled as a second column's, while the fields fill only the first. */
    boolean isAmbiguous(String spelling, Set<String> filled) {
        String second = spelling + "_2";
        return columns.contains(second)
                && !filled.contains(second)
                && !columns.contains(spelling)
                && Sql.isAmong(spelling, filled);
    }

    private int rank(String spelling, int copies) {
        return columns.contains(spelling)
                ? 1
                : IntStream.rangeClosed(2, copies)
                        .filter(copy -> columns.contains(spelling + "_" + copy))
                        .findFirst()
                        .orElse(Integer.MAX_VALUE);
    }

    /** The fields that are spelled as a second column's, yet would go to the first since the part has only one of the two. */
    List<MappingProblem> ambiguousFields(
            RowReader reader, List<ColumnSource> sources, Collection<String> mappedFields) {
        List<MappingProblem> problems = new ArrayList<>();
        Set<String> filled = sources.stream().map(ColumnSource::column).collect(Collectors.toSet());
        List<String> spellings = new ArrayList<>(Objects.requireNonNullElse(reader.header(), List.of()));
        spellings.removeIf(spelling -> Sql.isAmong(spelling, mappedFields));
        spellings.addAll(reader.joinedNames());
        for (String spelling : spellings) {
            String second = spelling + "_2";
            if (isAmbiguous(spelling, filled)) {
                problems.add(new MappingProblem(
                        MappingProblem.Kind.AMBIGUOUS_FIELD,
                        spelling,
                        second,
                        Message.of(
                                reader.part().name() + " has a field \"" + spelling
                                        + "\", which may be meant for column \"" + second
                                        + "\" or for the column of its name in another case. ",
                                reader.joinedNames().isEmpty()
                                        ? Message.of("Say which with ", Option.MAP, ", or rename the field.")
                                        : Message.of("Rename the field."))));
            }
        }
        return problems;
    }
}
