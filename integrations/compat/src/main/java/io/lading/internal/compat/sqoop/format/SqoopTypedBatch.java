package io.lading.internal.compat.sqoop.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lading.spi.CellKind;
import io.lading.spi.Operation;
import io.lading.spi.RowBatch;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A typed batch with its fields in the columns' order, and milliseconds since 1970 spelled as dates and times. */
final class SqoopTypedBatch implements RowBatch {
    /** Room for any instant in ISO 8601. */
    private static final int TIME_BYTES = 32;

    private final RowBatch batch;
    private final int[] inFile;
    private final byte[] bytes;
    private final int firstTime;

    /** For each field, the number of its first time, or -1; a field's times follow each other row by row. */
    private final int[] firstOfField;

    /** 0 for a cell that stays as it is. */
    private final byte[] lengths;

    SqoopTypedBatch(RowBatch batch, int[] inFile, List<SqoopField> fields, int[] timeFields, ZoneId zone) {
        this.batch = batch;
        this.inFile = inFile;
        firstTime = batch.bytes().length;
        lengths = new byte[timeFields.length * batch.rowCount()];
        bytes = lengths.length == 0
                ? batch.bytes()
                : Arrays.copyOf(batch.bytes(), firstTime + (lengths.length + 1) * TIME_BYTES);
        firstOfField = new int[inFile.length];
        Arrays.fill(firstOfField, -1);
        int time = 0;
        for (int field : timeFields) {
            firstOfField[field] = time;
            for (int row = 0; row < batch.rowCount(); row++, time++) {
                if (batch.fault(row) == null && batch.kind(row, inFile[field]) == CellKind.NUMBER) {
                    int start = batch.start(row, inFile[field]);
                    String digits = new String(bytes, start, batch.end(row, inFile[field]) - start, US_ASCII);
                    byte[] text = spell(Instant.ofEpochMilli(Long.parseLong(digits)), fields.get(field), zone)
                            .getBytes(US_ASCII);
                    System.arraycopy(text, 0, bytes, firstTime + time * TIME_BYTES, text.length);
                    lengths[time] = (byte) text.length;
                }
            }
        }
    }

    /** What a DATE or TIME column would lose stays in, so that the value is refused. */
    private static String spell(Instant instant, SqoopField field, ZoneId zone) {
        ZonedDateTime local = instant.atZone(zone);
        if (field.kind() == SqoopField.Kind.DATE && local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            return local.toLocalDate().toString();
        }
        if (field.kind() == SqoopField.Kind.TIME && local.toLocalDate().equals(LocalDate.EPOCH)) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(local);
        }
        return instant.toString();
    }

    private int length(int row, int field) {
        return firstOfField[field] < 0 ? 0 : lengths[firstOfField[field] + row];
    }

    @Override
    public CellKind kind(int row, int field) {
        return length(row, field) == 0 ? batch.kind(row, inFile[field]) : CellKind.TEMPORAL;
    }

    @Override
    public int start(int row, int field) {
        return length(row, field) == 0
                ? batch.start(row, inFile[field])
                : firstTime + (firstOfField[field] + row) * TIME_BYTES;
    }

    @Override
    public int end(int row, int field) {
        return length(row, field) == 0 ? batch.end(row, inFile[field]) : start(row, field) + length(row, field);
    }

    @Override
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public int rowCount() {
        return batch.rowCount();
    }

    @Override
    public @Nullable Fault fault(int row) {
        return batch.fault(row);
    }

    @Override
    public Operation operation(int row) {
        return batch.operation(row);
    }

    @Override
    public long position(int row) {
        return batch.position(row);
    }

    @Override
    public long line(int row) {
        return batch.line(row);
    }

    @Override
    public ByteBuffer raw(int row) {
        return batch.raw(row);
    }

    @Override
    public long fileBytes() {
        return batch.fileBytes();
    }

    @Override
    public void release() {
        batch.release();
    }
}
