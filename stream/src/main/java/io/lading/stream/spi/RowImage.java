package io.lading.stream.spi;

import io.lading.internal.value.WireBuffer;
import io.lading.spi.CellKind;
import java.util.Arrays;
import java.util.List;

/** Some fields of one row, with their cells. A field that it lacks is not NULL but left out. Immutable. */
public final class RowImage {
    public static final RowImage EMPTY = new Builder().build(List.of());

    private static final CellKind[] KINDS = CellKind.values();

    private final List<EventField> fields;
    private final byte[] kinds;
    private final int[] ends;
    private final byte[] bytes;

    private RowImage(List<EventField> fields, byte[] kinds, int[] ends, byte[] bytes) {
        this.fields = fields;
        this.kinds = kinds;
        this.ends = ends;
        this.bytes = bytes;
    }

    public List<EventField> fields() {
        return fields;
    }

    /** {@link CellKind#ABSENT} for a value that the source has but did not send, which only a row that exists can keep. */
    public CellKind kind(int field) {
        return KINDS[kinds[field]];
    }

    public byte[] bytes() {
        return bytes;
    }

    public int start(int field) {
        return field == 0 ? 0 : ends[field - 1];
    }

    public int end(int field) {
        return ends[field];
    }

    /** Collects the cells of one image after another. One thread uses it. */
    public static final class Builder implements CellSink {
        private final WireBuffer bytes = new WireBuffer(256);
        private byte[] kinds = new byte[16];
        private int[] ends = new int[16];
        private int count;

        @Override
        @SuppressWarnings("EnumOrdinal") // It is never stored.
        public Builder add(CellKind kind, byte[] source, int from, int to) {
            if (count == ends.length) {
                kinds = Arrays.copyOf(kinds, 2 * count);
                ends = Arrays.copyOf(ends, 2 * count);
            }
            bytes.append(source, from, to);
            kinds[count] = (byte) kind.ordinal();
            ends[count++] = bytes.length();
            return this;
        }

        /**
         * Takes the cells out of the builder.
         *
         * @param fields one for each cell; images that share the very same list are written faster
         */
        public RowImage build(List<EventField> fields) {
            if (fields.size() != count) {
                throw new IllegalArgumentException(count + " cells do not fit " + fields);
            }
            RowImage image = new RowImage(
                    fields,
                    Arrays.copyOf(kinds, count),
                    Arrays.copyOf(ends, count),
                    Arrays.copyOf(bytes.bytes(), bytes.length()));
            clear();
            return image;
        }

        public void clear() {
            count = 0;
            bytes.setLength(0);
        }
    }
}
