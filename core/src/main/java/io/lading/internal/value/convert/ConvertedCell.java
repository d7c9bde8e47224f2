package io.lading.internal.value.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.internal.value.Bytes;
import io.lading.internal.value.ColumnCodec.Outcome;
import io.lading.internal.value.DateTimeScanner;
import io.lading.internal.value.NumberText;
import io.lading.internal.value.WireBuffer;
import io.lading.spi.CellKind;
import java.util.Arrays;

/** A cell on its way through the steps of {@code --convert}. Each thread fills one again and again. */
public final class ConvertedCell {
    public CellKind kind = CellKind.NULL;
    public byte[] bytes = padded("");
    public int from;
    public int to;
    /** What the bill must count, if anything. */
    public Outcome outcome = Outcome.EXACT;

    final NumberText number = new NumberText();
    final DateTimeScanner dateTimeScanner = new DateTimeScanner();
    private final WireBuffer one = new WireBuffer(64);
    private final WireBuffer other = new WireBuffer(64);

    /** A text's bytes, with the readable ones after them that codecs need. */
    public static byte[] padded(String text) {
        byte[] plain = text.getBytes(UTF_8);
        return Arrays.copyOf(plain, plain.length + Long.BYTES);
    }

    void hold(CellKind newKind, byte[] source, int start, int end) {
        kind = newKind;
        bytes = source;
        from = start;
        to = end;
    }

    void hold(CellKind newKind, byte[] padded) {
        hold(newKind, padded, 0, padded.length - Long.BYTES);
    }

    void hold(CellKind newKind, WireBuffer written) {
        hold(newKind, written.reserve(0), 0, written.length());
    }

    /** An empty buffer for a step's result, which is never the one that holds the cell's bytes. */
    @SuppressWarnings("ReferenceEquality")
    WireBuffer emptyBuffer() {
        WireBuffer free = one.bytes() == bytes ? other : one;
        free.setLength(0);
        return free;
    }

    String text() {
        return new String(bytes, from, to - from, UTF_8);
    }

    void becomeNull() {
        hold(CellKind.NULL, bytes, from, from);
    }

    public void trimStart() {
        from = Bytes.trimStart(bytes, from, to);
    }

    public void trimEnd() {
        to = Bytes.trimEnd(bytes, from, to);
    }

    void trim() {
        trimStart();
        trimEnd();
    }

    /** Whether it is text, and not a value that its format has typed as something else. */
    boolean isText() {
        return kind == CellKind.BARE || kind == CellKind.QUOTED || kind == CellKind.STRING;
    }

    boolean isBetween(byte[] prefix, byte[] suffix) {
        return to - from >= prefix.length + suffix.length
                && Arrays.equals(bytes, from, from + prefix.length, prefix, 0, prefix.length)
                && Arrays.equals(bytes, to - suffix.length, to, suffix, 0, suffix.length);
    }
}
