package io.lading.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.internal.job.ValueSettings;
import io.lading.spi.CellKind;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** A cell as a reader hands it over: amid other bytes, which here are digits that no codec may take for its own. */
record Cell(CellKind kind, byte[] value) {
    private static final int MARGIN = 8;

    static Cell bare(String text) {
        return new Cell(CellKind.BARE, text.getBytes(UTF_8));
    }

    /** Reads the notation of values.txt. */
    static Cell parse(String text) {
        String[] parts = text.split(":", 2);
        if (parts[0].equals("bytes") || parts[0].equals("raw")) {
            return new Cell(
                    parts[0].equals("raw") ? CellKind.BARE : CellKind.BYTES,
                    HexFormat.of().parseHex(parts[1]));
        }
        if (List.of("number", "boolean", "temporal", "string", "json").contains(parts[0])) {
            return new Cell(CellKind.valueOf(parts[0].toUpperCase(Locale.ROOT)), parts[1].getBytes(UTF_8));
        }
        return text.startsWith("\"")
                ? new Cell(CellKind.QUOTED, text.substring(1, text.length() - 1).getBytes(UTF_8))
                : bare(text);
    }

    static ColumnInference survey(String column, ValueSettings settings, List<Cell> cells) {
        ColumnInference survey = new ColumnInference(column, settings);
        for (Cell cell : cells) {
            survey.add(cell.kind, cell.padded(), MARGIN, MARGIN + cell.value.length);
        }
        return survey;
    }

    record Encoded(ColumnCodec.Outcome outcome, byte[] wire) {
        String text() {
            return WireBuffer.text(wire, 0, wire.length);
        }
    }

    Encoded encode(ColumnCodec codec) throws BadValueException {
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
