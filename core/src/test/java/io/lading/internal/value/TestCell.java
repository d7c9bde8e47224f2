package io.lading.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.internal.job.ValueSettings;
import io.lading.internal.value.infer.ColumnInference;
import io.lading.spi.CellKind;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** A cell as a reader hands it over: amid other bytes, which here are digits that no codec may take for its own. */
public record TestCell(CellKind kind, byte[] value) {
    private static final int MARGIN = 8;

    public static TestCell bare(String text) {
        return new TestCell(CellKind.BARE, text.getBytes(UTF_8));
    }

    /** Reads the notation of values.txt. */
    public static TestCell parse(String text) {
        String[] parts = text.split(":", 2);
        if (parts[0].equals("bytes") || parts[0].equals("raw")) {
            return new TestCell(
                    parts[0].equals("raw") ? CellKind.BARE : CellKind.BYTES,
                    HexFormat.of().parseHex(parts[1]));
        }
        if (List.of("number", "boolean", "temporal", "string", "json").contains(parts[0])) {
            return new TestCell(CellKind.valueOf(parts[0].toUpperCase(Locale.ROOT)), parts[1].getBytes(UTF_8));
        }
        return text.startsWith("\"")
                ? new TestCell(
                        CellKind.QUOTED, text.substring(1, text.length() - 1).getBytes(UTF_8))
                : bare(text);
    }

    public static ColumnInference inference(String column, ValueSettings settings, List<TestCell> cells) {
        ColumnInference inference = new ColumnInference(column, settings, null);
        for (TestCell cell : cells) {
            inference.add(cell.kind, cell.padded(), MARGIN, MARGIN + cell.value.length);
        }
        return inference;
    }

    public record Encoded(ColumnCodec.Outcome outcome, byte[] wire) {
        public String text() {
            return WireBuffer.text(wire, 0, wire.length);
        }
    }

    public Encoded encode(ColumnCodec codec) throws BadValueException {
        WireBuffer out = new WireBuffer(0);
        out.append((byte) '\t');
        ColumnCodec.Outcome outcome = codec.encode(kind, padded(), MARGIN, MARGIN + value.length, out);
        return new Encoded(outcome, Arrays.copyOfRange(out.bytes(), 1, out.length()));
    }

    private byte[] padded() {
        byte[] padded = new byte[value.length + 2 * MARGIN];
        Arrays.fill(padded, (byte) '7');
        System.arraycopy(value, 0, padded, MARGIN, value.length);
        return padded;
    }

    @Override
    public String toString() {
        return kind + " " + new String(value, 0, Math.min(value.length, 200), UTF_8);
    }
}
