package io.lading.internal.row;

import io.lading.Message;
import io.lading.Option;
import io.lading.internal.stats.ThreadStats;
import io.lading.internal.value.BadValueException;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.WireBuffer;
import java.util.Arrays;

/** Refuses a row that lies outside of {@code --where}, by one of its values. One thread uses it at a time. */
final class WhereCheck {
    final int column;
    private final ColumnCodec codec;
    private final String text;
    private final WireBuffer wanted = new WireBuffer(16);
    private final WireBuffer found = new WireBuffer(16);

    WhereCheck(RowEncoding encoding, String name, String text, int column) {
        this.column = column;
        this.text = text;
        codec = encoding.codec(name);
        byte[] wire = encoding.constant(name, text);
        spell(wire, 0, WireBuffer.isNull(wire, 0, wire.length) ? ThreadStats.NULL : wire.length, wanted);
    }

    /** Takes a value's bounds as a {@link ThreadStats} does. */
    void check(byte[] wire, int from, int to) throws BadValueException {
        if (to != ThreadStats.ABSENT) {
            spell(wire, from, to, found);
            if (Arrays.equals(wanted.bytes(), 0, wanted.length(), found.bytes(), 0, found.length())) {
                return;
            }
        }
        throw new BadValueException(
                Message.of("The row lies outside of ", Option.WHERE, ", which is for \"" + text + "\"."),
                Message.of("Load it with its own ", Option.WHERE, "."));
    }

    private void spell(byte[] wire, int from, int to, WireBuffer out) {
        out.setLength(0);
        if (to == ThreadStats.NULL) {
            out.appendNull();
        } else {
            codec.canonical(wire, from, to, out);
        }
    }
}
