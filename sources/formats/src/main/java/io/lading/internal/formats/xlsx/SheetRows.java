package io.lading.internal.formats.xlsx;

import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.internal.source.typed.UnreadableException;
import io.lading.spi.CellKind;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sheet's rows that are not empty, from the top. */
final class SheetRows implements Closeable {
    /**
     * @param number from 1, as Excel shows it
     * @param cells at least one, from left to right
     */
    record Row(int number, List<SheetCell> cells) {
        int firstColumn() {
            return cells.get(0).column();
        }

        int lastColumn() {
            return cells.get(cells.size() - 1).column();
        }
    }

    private static final int LETTERS = 26;
    /** Excel stops at 1,048,576, but other programs write more. */
    private static final int MAX_ROWS = 20_000_000;

    static final int MAX_COLUMNS = 16_384;

    private final XlsxWorkbook workbook;
    private final XmlCursor xml;
    private final SharedStrings strings;
    private final NumberStyles styles;
    private final SheetOutline outline;
    private final MergedCells merged;
    private int number;
    private int statedRows;

    SheetRows(XlsxWorkbook workbook, XmlCursor xml, SharedStrings strings, NumberStyles styles, SheetOutline outline) {
        this.outline = outline;
        merged = new MergedCells(outline.merged());
        this.workbook = workbook;
        this.xml = xml;
        this.strings = strings;
        this.styles = styles;
    }

    /** Null at the end. */
    @Nullable
    Row next() throws IOException {
        while (xml.nextElement()) {
            if (xml.is("dimension")) {
                String lastRow = xml.attribute("ref").replaceAll(".*\\D", "");
                statedRows = lastRow.matches("\\d{1,9}") ? Integer.parseInt(lastRow) : 0;
            } else if (xml.is("row") && xml.depth() == 3) {
                String stated = xml.attribute("r");
                int previous = number;
                number = stated.isEmpty() ? number + 1 : Integer.parseInt(stated);
                if (number <= previous) {
                    throw new IOException("its rows are out of order");
                }
                if (number > MAX_ROWS) {
                    throw new UnreadableException(
                            "its sheet has more than " + MAX_ROWS + " rows, which is Lading's limit");
                }
                List<SheetCell> cells = readCells();
                if (!cells.isEmpty()) {
                    return new Row(number, cells);
                }
            }
        }
        return null;
    }

    private List<SheetCell> readCells() throws IOException {
        List<SheetCell> cells = new ArrayList<>();
        int column = -1;
        long characters = 0;
        for (int outer = xml.depth(); xml.nextWithin(outer); ) {
            if (xml.is("c")) {
                int previous = column;
                String address = xml.attribute("r");
                column = address.isEmpty() ? column + 1 : columnOf(address);
                if (column <= previous || column >= MAX_COLUMNS) {
                    throw new IOException("the cells of row " + number + " are out of order");
                }
                SheetCell cell = readCell(column);
                if (cell != null && !merged.hides(number, column)) {
                    cells.add(cell);
                    characters += cell.text().length();
                    TypedFileLimits.checkBytes(characters, TypedFileLimits.MAX_ROW_BYTES, "a row takes");
                }
            }
        }
        return cells;
    }

    static int columnOf(String address) {
        int column = 0;
        for (int i = 0; i < address.length() && address.charAt(i) >= 'A'; i++) {
            column = column * LETTERS + (address.charAt(i) & 0x1F);
        }
        return column - 1;
    }

    /** Such as AB. */
    static String columnName(int column) {
        return (column < LETTERS ? "" : columnName(column / LETTERS - 1)) + (char) ('A' + column % LETTERS);
    }

    private @Nullable SheetCell readCell(int column) throws IOException {
        String type = xml.attribute("t");
        String style = xml.attribute("s");
        String value = null;
        boolean formula = false;
        for (int outer = xml.depth(); xml.nextWithin(outer); ) {
            if (xml.is("v")) {
                value = XmlCursor.unescape(xml.text());
            } else if (xml.is("is")) {
                value = xml.richText();
                type = "inlineStr";
            } else {
                formula |= xml.is("f");
            }
        }
        if (value == null || value.isEmpty()) {
            boolean emptyText = value != null && (type.equals("str") || type.equals("inlineStr"));
            return formula && !emptyText ? new SheetCell(column, CellKind.ABSENT, "") : null;
        }
        if (formula && !type.equals("s") && outline.isPlaceholder(column, value)) {
            return new SheetCell(column, CellKind.ABSENT, "");
        }
        SheetCell cell = switch (type) {
            case "s" -> new SheetCell(column, CellKind.STRING, strings.get(Integer.parseInt(value.strip())));
            case "str", "inlineStr" -> new SheetCell(column, CellKind.STRING, value);
            case "b" ->
                new SheetCell(column, CellKind.BOOLEAN, String.valueOf(value.equals("1") || value.equals("true")));
            // As bare text, an error such as #N/A can be named with --null.
            case "e" -> new SheetCell(column, CellKind.BARE, value);
            case "d" -> new SheetCell(column, CellKind.TEMPORAL, value);
            default -> styles.cell(column, style.isEmpty() ? 0 : Integer.parseInt(style), value.strip());
        };
        return cell.text().isEmpty() ? null : cell;
    }

    /** By the size that the sheet states, which may be wrong or missing. */
    double fractionRead() {
        return statedRows == 0 ? 0 : (double) number / statedRows;
    }

    @Override
    public void close() throws IOException {
        try (workbook) {
            xml.close();
        }
    }
}
