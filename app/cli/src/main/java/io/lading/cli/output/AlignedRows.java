package io.lading.cli.output;

import io.lading.support.ControlCharacters;
import java.util.ArrayList;
import java.util.List;

/** Lines up cells in columns. */
final class AlignedRows {
    private static final int GAP = 2;

    private AlignedRows() {}

    /** A line for each row; all rows have the same number of cells. */
    static List<String> align(List<List<String>> rows) {
        int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], width(row.get(i)));
            }
        }
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                line.append(row.get(i));
                line.append(" ".repeat(i == widths.length - 1 ? 0 : widths[i] + GAP - width(row.get(i))));
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines;
    }

    private static int width(String cell) {
        return ControlCharacters.escape(cell)
                .codePoints()
                .map(AlignedRows::width)
                .sum();
    }

    /** Accents take no room on a terminal; East Asian characters and emoji take two places. */
    private static int width(int c) {
        if (Character.getType(c) == Character.NON_SPACING_MARK || Character.getType(c) == Character.FORMAT) {
            return 0;
        }
        boolean wide = Character.isIdeographic(c)
                || (c >= 0x3000 && c <= 0x33FF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xFF01 && c <= 0xFF60)
                || (c >= 0x1F300 && c <= 0x1FAFF);
        return wide ? 2 : 1;
    }
}
