package io.lading.internal.write.sql;

import static io.lading.internal.server.Sql.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayout;
import io.lading.internal.server.Sql;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.WireBuffer;
import java.util.ArrayList;
import java.util.List;

/** The transport that every server takes: builds multi-row INSERT statements straight from the wire form. */
final class InsertText {
    private static final String VALUE = "\0";
    private static final byte[] NULL = "NULL".getBytes(UTF_8);

    private final byte[] opening;
    private final boolean numbered;
    private final byte[][] before;
    private final byte[][] after;
    private final WireBuffer text = new WireBuffer(1 << 12);

    InsertText(InsertTarget insertTarget, RowLayout layout) {
        List<String> columns = new ArrayList<>(insertTarget.columns());
        numbered = insertTarget.numberColumn() != null;
        if (insertTarget.numberColumn() != null) {
            columns.add(0, insertTarget.numberColumn());
        }
        String verb = switch (insertTarget.duplicates()) {
            case REFUSE -> "INSERT";
            case IGNORE -> "INSERT IGNORE";
            case REPLACE -> "REPLACE";
        };
        opening = (verb + " INTO " + quote(insertTarget.table()) + " (" + Sql.quoteAll(columns) + ") VALUES ")
                .getBytes(UTF_8);
        before = new byte[layout.codecs().size()][];
        after = new byte[before.length][];
        for (int i = 0; i < before.length; i++) {
            ColumnCodec codec = layout.codecs().get(i);
            String[] around = codec.storeExpression(codec.isNumeric() ? VALUE : "'" + VALUE + "'")
                    .split(VALUE, -1);
            before[i] = around[0].getBytes(UTF_8);
            after[i] = around[1].getBytes(UTF_8);
        }
    }

    /** Takes rows from {@code from} on while the statement stays under {@code bytes}, one at least; returns the next. */
    int fill(Slice slice, int from, long bytes) {
        text.setLength(0);
        text.append(opening);
        for (int index = from; index < slice.size(); index++) {
            int lengthBefore = text.length();
            if (index > from) {
                text.append((byte) ',');
            }
            append(slice.row(index), index);
            if (text.length() > bytes && index > from) {
                text.setLength(lengthBefore);
                return index;
            }
        }
        return slice.size();
    }

    private void append(Row row, int index) {
        text.append((byte) '(');
        if (numbered) {
            text.append((index + ",").getBytes(UTF_8));
        }
        byte[] wire = row.bytes();
        int from = row.valuesStart();
        for (int i = 0; i < before.length; i++) {
            int end = row.endOfValue(from);
            if (i > 0) {
                text.append((byte) ',');
            }
            if (WireBuffer.isNull(wire, from, end)) {
                text.append(NULL);
            } else {
                text.append(before[i]);
                appendQuotesEscaped(wire, from, end);
                text.append(after[i]);
            }
            from = end + 1;
        }
        text.append((byte) ')');
    }

    /** The wire form's own escapes mean the same in SQL. */
    private void appendQuotesEscaped(byte[] wire, int from, int to) {
        int plainFrom = from;
        for (int i = from; i < to; i++) {
            if (wire[i] == '\'') {
                text.append(wire, plainFrom, i);
                text.append((byte) '\\');
                plainFrom = i;
            }
        }
        text.append(wire, plainFrom, to);
    }

    String statement() {
        return new String(text.bytes(), 0, text.length(), UTF_8);
    }
}
