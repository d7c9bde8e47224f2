package io.lading.internal.stream.writer;

import static io.lading.internal.server.Sql.isAmong;

import io.lading.internal.job.ColumnSettings;
import io.lading.internal.mapping.SimilarNames;
import io.lading.internal.mapping.SqlNames;
import io.lading.internal.server.Sql;
import io.lading.stream.spi.BoundedCache;
import io.lading.stream.spi.EventField;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which column each field of an event feeds. A slot is a column's place in the list that it was made with. */
final class EventFieldMapping {
    static final int SKIPPED = -1;
    static final int UNMAPPED = -2;

    private static final int MOST_FIELD_LISTS = 1000;

    private final ColumnSettings settings;
    private final Map<String, Integer> slotByFoldedName = new HashMap<>();
    private final BoundedCache<List<EventField>, int[]> byFieldList = BoundedCache.byIdentity(MOST_FIELD_LISTS);
    private final BoundedCache<String, Integer> byField = BoundedCache.byEquality(4 * MOST_FIELD_LISTS);
    private final List<String> columns;
    private final Set<String> notes = new LinkedHashSet<>();
    private boolean metNewUnmapped;

    /** @param computed the columns whose values the server makes, as the source's did */
    EventFieldMapping(ColumnSettings settings, List<String> columns, List<String> computed) {
        this.settings = settings;
        this.columns = columns;
        for (int slot = 0; slot < columns.size(); slot++) {
            slotByFoldedName.put(Sql.foldName(columns.get(slot)), slot);
        }
        computed.forEach(column -> slotByFoldedName.put(Sql.foldName(column), SKIPPED));
    }

    /** The name of a field's column, whether it exists or not; null if the field is left out. */
    static @Nullable String columnName(ColumnSettings settings, String field) {
        String fixed = EventField.fixedColumn(field);
        if (fixed != null) {
            return fixed;
        }
        for (Map.Entry<String, String> mapped : settings.fieldByColumn().entrySet()) {
            if (Sql.sameName(mapped.getValue(), field)) {
                return mapped.getKey();
            }
        }
        boolean wanted = settings.only().isEmpty() || isAmong(field, settings.only());
        return wanted
                        && !isAmong(field, settings.excluded())
                        && !isAmong(field, settings.fieldByColumn().keySet())
                ? SqlNames.repair(List.of(field)).get(0)
                : null;
    }

    /** Whether the settings let any field feed a column. */
    static boolean canBeMapped(ColumnSettings settings, String column) {
        String fed = columnName(settings, column);
        return isAmong(column, settings.fieldByColumn().keySet()) || (fed != null && Sql.sameName(fed, column));
    }

    int[] of(List<EventField> fields) {
        return byFieldList.get(fields, this::slotsOf);
    }

    private int[] slotsOf(List<EventField> fields) {
        int[] slots = fields.stream().mapToInt(this::slotOf).toArray();
        if (IntStream.of(slots).anyMatch(slot -> slot == UNMAPPED)) {
            Map<String, String> similar = similarColumns(settings, fields, columns);
            for (int field = 0; field < slots.length; field++) {
                String column = similar.get(fields.get(field).name());
                if (column != null && slots[field] == UNMAPPED) {
                    slots[field] = columns.indexOf(column);
                    notes.add(SimilarNames.note(fields.get(field).name(), column));
                }
            }
        }
        return slots;
    }

    /** By field, for those that no option names and that have no column of their own name. */
    static Map<String, String> similarColumns(ColumnSettings settings, List<EventField> fields, List<String> columns) {
        List<String> names = fields.stream()
                .filter(field -> !field.metadata())
                .map(EventField::name)
                .toList();
        List<String> unmatched = names.stream()
                .filter(name -> !isAmong(name, columns)
                        && !isAmong(name, settings.fieldByColumn().values())
                        && columnName(settings, name) != null)
                .toList();
        return SimilarNames.match(
                unmatched,
                columns.stream()
                        .filter(column -> !isAmong(column, names)
                                && !isAmong(column, settings.fieldByColumn().keySet())
                                && !isAmong(column, settings.constants().keySet()))
                        .toList());
    }

    /** Sentences on the fields that it has matched to similar names since the last call. */
    List<String> takeNotes() {
        List<String> taken = List.copyOf(notes);
        notes.clear();
        return taken;
    }

    private int slotOf(EventField field) {
        int slot = slotOf(field.name());
        return slot == UNMAPPED && field.metadata() ? SKIPPED : slot;
    }

    private int slotOf(String field) {
        return byField.get(field, name -> {
            String column = columnName(settings, name);
            int slot = column == null ? SKIPPED : slotByFoldedName.getOrDefault(Sql.foldName(column), UNMAPPED);
            metNewUnmapped |= slot == UNMAPPED;
            return slot;
        });
    }

    boolean takeNewUnmapped() {
        boolean met = metNewUnmapped;
        metNewUnmapped = false;
        return met;
    }
}
