package io.lading.internal.stream.event;

import io.lading.internal.job.SetValues;
import io.lading.spi.CellKind;
import io.lading.stream.EventPosition;
import io.lading.stream.spi.EventField;
import io.lading.stream.spi.RowImage;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of {@code --set}: constants, and facts about the event. One thread uses it. */
final class AddedFields {
    private static final String SOURCE = "@source.";

    private static final List<String> VARIABLES =
            List.of("@operation", "@position", "@line", "@partition", "@file", "@topic", "@now");

    private final List<EventField> fields = new ArrayList<>();
    private final List<String> values = new ArrayList<>();
    private final List<String> constants = new ArrayList<>();
    private final RowImage.Builder cells = new RowImage.Builder();

    AddedFields(Map<String, String> valueByColumn) {
        valueByColumn.forEach((column, value) -> {
            fields.add(EventField.forColumn(column, sqlType(value)));
            boolean isVariable = VARIABLES.contains(value) || value.startsWith(SOURCE);
            values.add(value);
            constants.add(
                    isVariable
                            ? ""
                            : SetValues.constant(
                                    column, value, String.join(", ", VARIABLES) + " or @source.NAME", false));
        });
    }

    private static @Nullable String sqlType(String value) {
        return switch (value) {
            case "@operation" -> "varchar(8)";
            case "@position", "@line" -> "bigint";
            case "@partition" -> "int";
            case "@now" -> "datetime(6)";
            default -> null;
        };
    }

    RowImage of(RawChange change, EventPosition position, String topic) throws BadMessageException {
        if (values.isEmpty()) {
            return RowImage.EMPTY;
        }
        cells.clear();
        for (int index = 0; index < values.size(); index++) {
            String value = values.get(index);
            switch (value) {
                case "@operation" -> cells.add(CellKind.STRING, word(change.action()));
                case "@position" -> cells.add(CellKind.NUMBER, Long.toString(position.offset()));
                case "@line" -> cells.add(CellKind.NUMBER, Long.toString(position.line()));
                case "@partition" -> cells.add(CellKind.NUMBER, Integer.toString(position.partitionNumber()));
                case "@file" -> cells.add(CellKind.STRING, position.source());
                case "@topic" -> cells.add(CellKind.STRING, topic);
                case "@now" ->
                    cells.add(
                            CellKind.TEMPORAL,
                            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
                default -> addOther(value, constants.get(index), change.source());
            }
        }
        return cells.build(fields);
    }

    private void addOther(String value, String constant, SourceTable source) throws BadMessageException {
        if (value.startsWith(SOURCE)) {
            SourceType.plain(null).decoder().decode(source.get(value.substring(SOURCE.length())), cells);
        } else {
            cells.add(constant.isEmpty() ? CellKind.QUOTED : CellKind.BARE, constant);
        }
    }

    private static String word(RawChange.Action action) {
        return action == RawChange.Action.TOMBSTONE ? "delete" : action.name().toLowerCase(Locale.ROOT);
    }
}
