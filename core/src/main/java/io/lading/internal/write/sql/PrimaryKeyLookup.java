package io.lading.internal.write.sql;

import static io.lading.internal.server.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lading.internal.mapping.MergeRule;
import io.lading.internal.row.RowLayout;
import io.lading.internal.server.Column;
import io.lading.internal.server.ServerZone;
import io.lading.internal.server.Session;
import io.lading.internal.server.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Spares rows that go one at a time a scan each, where no index finds their key: one scan for the whole slice tells the
 * primary keys of the rows that each can meet.
 */
final class PrimaryKeyLookup {
    /** With fewer rows, locating and confirming scan as often as the rows would. */
    private static final int LEAST_ROWS = 3;

    /** A row that meets more is left to scan, which then costs no great multiple of its work. */
    private static final int MOST_PLACES = 1000;

    /** Their text does not give back the very value. */
    private static final Set<String> UNSPELLABLE_TYPES = Set.of("float", "double", "bit");

    private static final Place ANYWHERE = new Place("TRUE", "");

    private final StrictExecutor strictly;
    private final WriteTarget destination;
    private final Table table;
    private final StagingTable stage;
    private final List<Column> primaryKey;

    /**
     * Where in {@code t} a row's matches can be.
     *
     * @param noteOfInsert an assignment to make after the row's INSERT, for the sake of later rows; or empty
     */
    record Place(String condition, String noteOfInsert) {}

    /** The places of a slice's rows. */
    interface Places {
        /** That of the slice's next row, which has these values. */
        Place next(List<String> values);

        /** To be called once the rows are applied. */
        default void confirm() {}
    }

    PrimaryKeyLookup(Session session, WriteTarget destination, Transport transport) {
        this.destination = destination;
        strictly = new StrictExecutor(session);
        table = destination.table();
        stage = new StagingTable(session, destination, transport);
        primaryKey = table.primaryKey().stream()
                .map(name -> requireNonNull(table.column(name)))
                .toList();
    }

    Places locate(Slice slice, MergeRule rule, MatchSql matching) {
        boolean needed = !destination.keyIsIndexed() && rule.onMatch() != MergeRule.Effect.REPLACE;
        return needed && canLocate(table) && slice.size() >= LEAST_ROWS
                ? new Scan(slice, rule, matching)
                : values -> ANYWHERE;
    }

    static boolean canLocate(Table table) {
        return !table.primaryKey().isEmpty()
                && table.primaryKey().stream()
                        .map(name -> requireNonNull(table.column(name)).type().name())
                        .noneMatch(UNSPELLABLE_TYPES::contains);
    }

    private final class Scan implements Places {
        private final MergeRule rule;
        private final RowLayout shape;
        private final Slice slice;
        private final MatchSql matching;
        private final String query;
        private final Map<Integer, Integer> firstByRepeat;
        private final Set<Integer> repeated;
        private final Map<Integer, Set<String>> found;

        /** For a key that repeats: where its rows were, and where the slice has put them since. */
        private final Map<Integer, Set<String>> followed = new HashMap<>();

        private int next;

        Scan(Slice slice, MergeRule rule, MatchSql matching) {
            this.slice = slice;
            this.rule = rule;
            shape = slice.shape();
            this.matching = matching;
            String columns = primaryKey.stream()
                    .map(column -> column.type().isBinary()
                            ? held(column)
                            : "CONCAT(" + zoneOf(column).inUtc(held(column)) + ")")
                    .collect(joining(", "));
            String staged = stage.fill(slice, rule.key());
            firstByRepeat = stage.repeats(staged, shape, rule.key());
            repeated = new HashSet<>(firstByRepeat.values());
            query = "SELECT s.n, " + columns + " FROM " + stage.join(staged, matching, shape) + " FOR UPDATE";
            found = scan();
        }

        private Map<Integer, Set<String>> scan() {
            Map<Integer, Set<String>> places = new HashMap<>();
            strictly.query(query, row -> {
                int index = row.getInt(1);
                if (!firstByRepeat.containsKey(index)) {
                    Set<String> ofRow = places.computeIfAbsent(index, any -> new HashSet<>());
                    if (ofRow.size() <= MOST_PLACES) {
                        ofRow.add(spell(row));
                    }
                }
            });
            return places;
        }

        @Override
        public Place next(List<String> values) {
            int index = next++;
            int first = firstByRepeat.getOrDefault(index, index);
            Set<String> held = found.getOrDefault(first, Set.of());
            if (!repeated.contains(first)) {
                return place(held, "");
            }
            Set<String> places = followed.computeIfAbsent(first, any -> new HashSet<>(held));
            boolean inserted = held.isEmpty() && rule.insertsUnmatched();
            if (shape.has(table.primaryKey())) {
                Place place = place(places, "");
                places.add(matching.equal(table.primaryKey(), values));
                return place;
            }
            if (inserted
                    && index == first
                    && primaryKey.size() == 1
                    && primaryKey.get(0).autoIncrement()) {
                places.add(held(primaryKey.get(0)) + " = @lading_id_" + first);
                return place(held, "@lading_id_" + first + " = LAST_INSERT_ID()");
            }
            boolean lost = index != first && ((inserted && places.isEmpty()) || mayMove());
            return lost ? ANYWHERE : place(places, "");
        }

        private boolean mayMove() {
            return primaryKey.stream()
                    .anyMatch(column ->
                            shape.indexOf(column.name()) >= 0 || (rule.resetsOthers() && !column.autoIncrement()));
        }

        private Place place(Set<String> places, String note) {
            if (places.size() > MOST_PLACES) {
                return ANYWHERE;
            }
            return new Place(places.isEmpty() ? "FALSE" : "(" + String.join(" OR ", places) + ")", note);
        }

        /** A trigger that rewrites a key may have put a row where a later one should have met it. */
        @Override
        public void confirm() {
            if (!table.triggers().possible() || rule.onMatch() == MergeRule.Effect.DELETE) {
                return;
            }
            Map<Integer, Set<String>> now = scan();
            int[] key = shape.indexesOf(rule.keyInputs(table));
            for (int index = 0; index < slice.size(); index++) {
                Set<String> before = found.getOrDefault(index, Set.of());
                Set<String> after = now.getOrDefault(index, Set.of());
                // A key with a NULL in it does not equal itself.
                boolean inserted = before.isEmpty()
                        && rule.insertsUnmatched()
                        && slice.row(index).hasSameValues(slice.row(index), key);
                boolean asExpected =
                        inserted ? after.size() == 1 : mayMove() ? after.size() == before.size() : after.equals(before);
                if (!asExpected && !firstByRepeat.containsKey(index)) {
                    throw SliceRefusedException.needsSmallerSlice();
                }
            }
        }
    }

    private ServerZone zoneOf(Column column) {
        return column.type().name().equals("timestamp") ? strictly.session().zone() : ServerZone.UTC;
    }

    private static String held(Column column) {
        return "t." + quote(column.name());
    }

    /** The condition that {@code t} is the row whose primary key follows the first value of a result's row. */
    private String spell(ResultSet row) throws SQLException {
        StringJoiner parts = new StringJoiner(" AND ");
        int at = 2;
        for (Column column : primaryKey) {
            if (column.type().isBinary()) {
                parts.add(held(column) + " = X'" + HexFormat.of().formatHex(row.getBytes(at++)) + "'");
            } else {
                String text = row.getString(at++);
                boolean number = column.type().name().endsWith("int")
                        || column.type().name().equals("decimal");
                String exact = zoneOf(column).conditionInOverlap(held(column), text);
                parts.add(
                        exact != null
                                ? exact
                                : held(column) + " = "
                                        + (number ? text : zoneOf(column).literal(text)));
            }
        }
        return parts.toString();
    }
}
