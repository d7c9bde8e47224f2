package io.lading.internal.row;

import io.lading.Message;
import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.stats.ThreadStats;
import io.lading.internal.value.BadValueException;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.ColumnCodec.Outcome;
import io.lading.internal.value.WireBuffer;
import io.lading.spi.CellKind;
import io.lading.spi.Operation;
import io.lading.spi.RowBatch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks and encodes the rows of one file, a batch at a time. One thread uses it at a time. */
public final class RowEncoder {
    private static final byte KEY_NULL = 1;
    private static final byte KEY_VALUE = 2;
    private static final byte[] NO_CELL = new byte[Long.BYTES];

    private final int file;
    private final boolean keepRaw;
    private final @Nullable ThreadStats sheet;

    // For each value of a row: its field or -1, its cells unless the file lacks it, and its place in the input.
    private final int[] fields;

    private final BitSet jsonFields = new BitSet();
    private final @Nullable CellReader[] cells;
    private final int[] places;
    private final ColumnCodec[] codecs;
    private final boolean[] nullWhenAbsent;

    private final int[] keyColumns;
    private final int[] requiredColumns;
    private final WhereCheck[] guards;
    private final int fullShape;
    private PassCounts tally = new PassCounts();

    /** The values' bounds as a {@link ThreadStats} takes them: of the rows that it has yet to see, then of the row at hand. */
    private final int[] bounds;

    private final int groupRows;
    private int heldRows;

    // The row at hand.
    private final WireBuffer key = new WireBuffer(64);
    private final ValueFlags oddities;
    private int base;
    private boolean plain;
    private int column;

    /** For rows that come from no file, and get no statistics. */
    public static RowEncoder forEvents(RowEncoding encoding) {
        return new RowEncoder(encoding, encoding.input().columns(), 0, null);
    }

    /** @param columns all that the input feeds, in the order that every row has them in */
    public RowEncoder(RowEncoding encoding, List<String> columns, int file, @Nullable ThreadStats sheet) {
        this.file = file;
        this.sheet = sheet;
        keepRaw = encoding.demands().keepRaw();
        Map<String, ColumnSource> feeds = new HashMap<>();
        encoding.input().feeds().get(file).forEach(feed -> feeds.put(feed.column(), feed));
        places = IntStream.range(0, columns.size())
                .filter(place -> feeds.containsKey(columns.get(place))
                        || encoding.demands().nullWhenAbsent().contains(columns.get(place)))
                .toArray();
        List<String> names = Arrays.stream(places).mapToObj(columns::get).toList();
        fields = new int[places.length];
        cells = new CellReader[places.length];
        codecs = new ColumnCodec[places.length];
        nullWhenAbsent = new boolean[places.length];
        List<WhereCheck> sliceGuards = new ArrayList<>();
        for (int i = 0; i < places.length; i++) {
            String name = names.get(i);
            ColumnSource feed = feeds.get(name);
            codecs[i] = encoding.codec(name);
            nullWhenAbsent[i] = encoding.demands().nullWhenAbsent().contains(name);
            fields[i] = feed != null && feed.kind() == ColumnSource.Kind.FIELD ? feed.field() : -1;
            String typeName = codecs[i].column().type().name();
            if (feed != null) {
                CellReader ofFeed = encoding.input().cells(file, feed, typeName);
                cells[i] = ofFeed;
                if (typeName.equals("json") && CellReader.isDeclaredJson(encoding.input(), file, feed)) {
                    ofFeed.spellAsJson();
                    jsonFields.set(feed.field());
                    fields[i] = -1;
                }
            }
            String sliceText = encoding.demands().slice().get(name);
            if (sliceText != null) {
                sliceGuards.add(new WhereCheck(encoding, name, sliceText, i));
            }
        }
        guards = sliceGuards.toArray(new WhereCheck[0]);
        keyColumns = indexes(encoding.sortKey(), names);
        requiredColumns = indexes(encoding.demands().required(), names);
        groupRows = sheet == null ? 1 : ThreadStats.groupRows(places.length);
        bounds = new int[2 * places.length * groupRows];
        oddities = new ValueFlags(encoding.shapes(), List.of(codecs));
        fullShape = encoding.shapes().numberOf(new RowLayout(Operation.WRITE, List.of(codecs)));
    }

    private static int[] indexes(List<String> wanted, List<String> names) {
        return wanted.stream()
                .mapToInt(names::indexOf)
                .filter(index -> index >= 0)
                .toArray();
    }

    int file() {
        return file;
    }

    PassCounts encode(RowBatch batch, RowBlock block) {
        tally = new PassCounts();
        for (int row = 0; row < batch.rowCount(); row++) {
            append(batch, row, block);
        }
        handOver(block);
        return tally;
    }

    public void append(RowBatch batch, int row, RowBlock block) {
        encodeRow(batch, row, block);
        if (heldRows == groupRows) {
            handOver(block);
        }
    }

    /** What it has seen since the last call; null if nothing of note. */
    public @Nullable PassCounts takeTally() {
        if (tally.isBlank()) {
            return null;
        }
        PassCounts seen = tally;
        tally = new PassCounts();
        return seen;
    }

    private void handOver(RowBlock block) {
        if (sheet != null) {
            sheet.add(block.buffer().bytes(), bounds, heldRows, places);
        }
        heldRows = 0;
    }

    private void encodeRow(RowBatch batch, int row, RowBlock block) {
        WireBuffer out = block.buffer();
        int start = block.begin();
        int valuesStart = out.length();
        int shape = Row.REJECTED;
        base = 2 * fields.length * heldRows;
        key.setLength(0);
        RowBatch.Fault fault = batch.fault(row);
        if (fault != null) {
            RejectedRowValues.write(out, null, null, Message.of(fault.reason()), Message.of(fault.remedy()));
        } else {
            try {
                encodeValues(batch, row, out);
                shape = plain ? fullShape : inspect(batch.operation(row), out);
                encodeKey(out);
                heldRows++;
            } catch (BadValueException e) {
                oddities.forget();
                out.setLength(valuesStart);
                RejectedRowValues.write(out, codecs[column].column().name(), shown(batch, row), e.reason(), e.remedy());
            }
        }
        int valuesLength = out.length() - valuesStart;
        if (key.length() > 0) {
            insertKey(out, valuesStart);
        }
        if (keepRaw) {
            ByteBuffer raw = batch.raw(row, jsonFields);
            out.append(raw.array(), raw.arrayOffset() + raw.position(), raw.arrayOffset() + raw.limit());
        }
        block.finish(
                start, shape, Row.position(file, batch.position(row)), batch.line(row), key.length(), valuesLength);
    }

    private void encodeValues(RowBatch batch, int row, WireBuffer out) throws BadValueException {
        int valuesStart = out.length();
        byte[] bytes = batch.bytes();
        plain = guards.length == 0 && batch.operation(row) == Operation.WRITE;
        for (int i = 0, at = base; i < fields.length; i++, at += 2) {
            column = i;
            int field = fields[i];
            CellKind kind = field < 0 ? CellKind.ABSENT : batch.kind(row, field);
            bounds[at] = out.length();
            Outcome outcome = kind == CellKind.ABSENT
                    ? encodeWithoutField(batch, row, out)
                    : codecs[i].encode(kind, bytes, batch.start(row, field), batch.end(row, field), out);
            int end = out.length();
            bounds[at + 1] = end;
            if (outcome == Outcome.EXACT || staysInRow(outcome, out)) {
                // The buffer has spare bytes after whatever a codec reserved.
                out.bytes()[end] = '\t';
                out.setLength(end + 1);
            }
        }
        out.setLength(Math.max(valuesStart, out.length() - 1));
        out.append((byte) '\n');
    }

    /** Null if the row has no value for the column. */
    private @Nullable Outcome encodeWithoutField(RowBatch batch, int row, WireBuffer out) throws BadValueException {
        CellReader cell = cells[column];
        if (cell != null) {
            cell.moveTo(batch, row);
            if (!cell.isAbsent()) {
                return cell.encode(codecs[column], out);
            }
        }
        return nullWhenAbsent[column] ? codecs[column].encode(CellKind.NULL, NO_CELL, 0, 0, out) : null;
    }

    private boolean staysInRow(@Nullable Outcome outcome, WireBuffer out) {
        if (outcome == Outcome.ROUNDED || outcome == Outcome.SHORTENED) {
            (outcome == Outcome.ROUNDED ? oddities.rounded : oddities.shortened).set(column);
            plain = false;
            return true;
        }
        if (outcome == Outcome.NULL_WORD) {
            oddities.nullWords.set(column);
            plain = false;
        }
        // NULL for an AUTO_INCREMENT column asks for the next id, which is what leaving it out does.
        boolean stays = outcome != null && !codecs[column].column().autoIncrement();
        bounds[base + 2 * column + 1] = stays ? ThreadStats.NULL : ThreadStats.ABSENT;
        plain &= stays && requiredColumns.length == 0;
        if (!stays) {
            oddities.absent.set(column);
            out.setLength(start(column));
        }
        return stays;
    }

    /** Applies the rules that few rows need, and returns the row's shape. */
    private int inspect(Operation operation, WireBuffer out) throws BadValueException {
        for (int required : requiredColumns) {
            if (end(required) < 0) {
                column = required;
                throw new BadValueException("The key is NULL, which matches no row.", "Give the row a key.");
            }
        }
        for (WhereCheck guard : guards) {
            column = guard.column;
            guard.check(out.bytes(), start(column), end(column));
        }
        return oddities.settle(operation, tally);
    }

    private void encodeKey(WireBuffer out) {
        for (int index : keyColumns) {
            if (end(index) < 0) {
                key.append(KEY_NULL);
            } else {
                key.append(KEY_VALUE);
                if (!codecs[index].sortKey(out.bytes(), start(index), end(index), key)) {
                    tally.sawInexactKey();
                }
            }
        }
    }

    private void insertKey(WireBuffer out, int valuesStart) {
        int length = key.length();
        byte[] bytes = out.reserve(length);
        System.arraycopy(bytes, valuesStart, bytes, valuesStart + length, out.length() - valuesStart);
        System.arraycopy(key.bytes(), 0, bytes, valuesStart, length);
        out.setLength(out.length() + length);
        for (int at = base; sheet != null && at < base + 2 * fields.length; at++) {
            bounds[at] += bounds[at] < 0 ? 0 : length;
        }
    }

    private int start(int index) {
        return bounds[base + 2 * index];
    }

    /** Negative if the row has NULL there, or nothing. */
    private int end(int index) {
        return bounds[base + 2 * index + 1];
    }

    private @Nullable String shown(RowBatch batch, int row) {
        CellReader cell = cells[column];
        if (cell == null) {
            return null;
        }
        cell.moveTo(batch, row);
        return cell.isAbsent() ? null : cell.shown();
    }
}
