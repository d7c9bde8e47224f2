package io.lading.internal.input.text;

import io.lading.internal.input.CellKind;
import io.lading.internal.input.Content;
import io.lading.internal.input.RowBatch;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a last row of totals from data: it says that it is one, and its numbers are the sums of those above. */
final class Totals {
    private static final Pattern LABEL = Pattern.compile(
            "(?i)(grand |overall )?(totals?|sum|summe|insgesamt|totale|totaal"
                    + "|gesamt(summe|ergebnis)?|somme|suma|soma|razem|\u5408\u8a08|\u5408\u8ba1)( g[e\u00e9]n[e\u00e9]ral)?:?");
    /** As many as a spreadsheet holds. A longer file is not worth a pass. */
    private static final int MOST_ROWS = 1 << 20;

    private static final int TAIL_BYTES = 4096;
    private static final int BATCH_BYTES = 256 << 10;
    /** Allows for the error of adding doubles, here or in the program that wrote the file. */
    private static final double TOLERANCE = 1e-9;

    private final int fields;
    /** Two for each field: read with a decimal point, and with a decimal comma. */
    private final double[] sums;

    private final double[] last;
    private long rows;
    private long lastPosition;
    private long lastLine;
    private boolean lastIsLabelled;

    private Totals(int fields) {
        this.fields = fields;
        sums = new double[2 * fields];
        last = new double[2 * fields];
    }

    /**
     * The layout without the file's row of totals. This takes a pass only if the last line starts with a word for a total.
     *
     * @param tail the end of the text, or null if the sample does not reach it
     */
    static Layout leaveOut(Content content, Layout layout, @Nullable String tail) {
        String end = tail != null ? tail : readTail(content, layout);
        int lastCharacter = end.length() - 1;
        while (lastCharacter > 0 && !Character.isLetterOrDigit(end.charAt(lastCharacter))) {
            lastCharacter--;
        }
        int lineStart = Math.max(end.lastIndexOf('\n', lastCharacter), end.lastIndexOf('\r', lastCharacter)) + 1;
        if (!LABEL.matcher(end.substring(lineStart).replaceFirst("^\\P{Alnum}*?(?=\\p{L})", ""))
                .lookingAt()) {
            return layout;
        }
        Totals totals = new Totals(layout.dialect().fields());
        try (TextPass pass = new TextPass(content, layout, false, BATCH_BYTES, cursor -> {})) {
            for (TextPass.Task task = pass.next(); task != null; task = pass.next()) {
                totals.add(task.call());
                if (totals.rows > MOST_ROWS) {
                    return layout;
                }
            }
        }
        if (!totals.lastIsLabelled || totals.rows < 2) {
            return layout;
        }
        String line = "line " + totals.lastLine;
        return totals.addUp()
                ? layout.endingAt(totals.lastPosition)
                        .withNote("Passed over " + line + ", which holds the totals of the rows above; --skip-lines 0"
                                + " overrules that.")
                : layout.withNote("Read " + line + " as a row: it is labelled as a total, but is not plainly the sum of"
                        + " the rows above.");
    }

    private static String readTail(Content content, Layout layout) {
        boolean reachable = content.isSeekable() && !layout.encoding().name().matches("UTF-(16|32).*");
        return reachable ? new String(content.file().lastBytes(TAIL_BYTES), layout.encoding()) : "";
    }

    private void add(RowBatch batch) {
        for (int row = 0; row < batch.rowCount(); row++) {
            boolean whole = batch.fault(row) == null;
            for (int i = 0; i < sums.length; i++) {
                sums[i] += Double.isNaN(last[i]) ? 0 : last[i];
                last[i] = whole ? number(batch, row, i / 2, i % 2 == 0 ? '.' : ',') : Double.NaN;
            }
            rows++;
            if (row == batch.rowCount() - 1) {
                lastPosition = batch.position(row);
                lastLine = batch.line(row);
                lastIsLabelled = whole && isLabelled(batch, row);
            }
        }
        batch.release();
    }

    /** Whether the row's first filled cell is a word for a total. */
    private boolean isLabelled(RowBatch batch, int row) {
        for (int field = 0; field < fields; field++) {
            int start = batch.start(row, field);
            int length = batch.end(row, field) - start;
            if (length > 0 && batch.kind(row, field) != CellKind.NULL) {
                String text = new String(batch.bytes(), start, Math.min(length, 64), StandardCharsets.UTF_8).strip();
                return LABEL.matcher(text).matches();
            }
        }
        return false;
    }

    /** The cell's digits as a number, whatever groups or surrounds them; NaN if it has none, or a letter. */
    private static double number(RowBatch batch, int row, int field, char decimalMark) {
        byte[] bytes = batch.bytes();
        double digits = Double.NaN;
        double scale = 1;
        boolean inFraction = false;
        for (int at = batch.start(row, field); at < batch.end(row, field); at++) {
            byte value = bytes[at];
            if (value >= '0' && value <= '9') {
                digits = (Double.isNaN(digits) ? 0 : 10 * digits) + (value - '0');
                scale *= inFraction ? 10 : 1;
            } else if (value == '-' || value == '(') {
                scale = -scale;
            } else if (value >= 'A') {
                return Double.NaN;
            }
            inFraction |= value == decimalMark;
        }
        return digits / scale;
    }

    /** Whether at least half of the last row's numbers are sums. The others may be averages. */
    private boolean addUp() {
        int numbers = 0;
        int matches = 0;
        for (int i = 0; i < sums.length; i += 2) {
            if (!Double.isNaN(last[i]) && last[i] != 0) {
                numbers++;
                matches += isSum(i) || isSum(i + 1) ? 1 : 0;
            }
        }
        return rows > 2 && matches > 0 && 2 * matches >= numbers;
    }

    private boolean isSum(int i) {
        return Math.abs(sums[i] - last[i]) <= TOLERANCE * Math.abs(last[i]);
    }
}
