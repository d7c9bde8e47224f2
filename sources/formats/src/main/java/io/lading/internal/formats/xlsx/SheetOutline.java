package io.lading.internal.formats.xlsx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lading.internal.source.typed.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.poi.openxml4j.opc.PackagePart;
import org.jspecify.annotations.Nullable;

/**
 * What must be known of a whole sheet before its first row is read. Merged ranges are listed after the last row.
 *
 * @param calculatedColumns those in which a saved result of 0 is a true one; null if all are
 */
record SheetOutline(
        List<MergedCells.Range> merged, @Nullable BitSet calculatedColumns) {
    private static final int MAX_RANGES = 4_000_000;
    private static final int BUFFER_BYTES = 64 << 10;
    private static final String MERGE = "mergeCell";

    /** How far the results that were saved with the formulas can be believed. */
    enum Results {
        CALCULATED,
        /** The workbook asks to be calculated when it is opened, so its writer may have saved 0 for every result. */
        IN_DOUBT,
        /** Its writer calculates nothing, and saves 0 unless it is given a result. */
        PLACEHOLDERS
    }

    /** Most sheets need only a search of their bytes, which is much quicker than parsing them. */
    static SheetOutline read(PackagePart sheet, Results results) throws IOException {
        List<MergedCells.Range> merged = new ArrayList<>();
        BitSet calculated = new BitSet();
        if (holdsAny(sheet, results == Results.IN_DOUBT ? List.of(MERGE, "f>") : List.of(MERGE))) {
            try (XmlCursor xml = new XmlCursor(sheet)) {
                parse(xml, merged, calculated);
            }
        }
        return new SheetOutline(
                merged,
                switch (results) {
                    case CALCULATED -> null;
                    case IN_DOUBT -> calculated;
                    case PLACEHOLDERS -> new BitSet();
                });
    }

    private static boolean holdsAny(PackagePart sheet, List<String> words) throws IOException {
        try (InputStream stream = sheet.getInputStream()) {
            String before = "";
            for (byte[] bytes = stream.readNBytes(BUFFER_BYTES);
                    bytes.length > 0;
                    bytes = stream.readNBytes(BUFFER_BYTES)) {
                String text = before + new String(bytes, ISO_8859_1);
                if (words.stream().anyMatch(text::contains)) {
                    return true;
                }
                before = text.substring(Math.max(0, text.length() - MERGE.length()));
            }
            return false;
        }
    }

    private static void parse(XmlCursor xml, List<MergedCells.Range> merged, BitSet calculated) throws IOException {
        int column = -1;
        boolean formula = false;
        while (xml.nextElement()) {
            if (xml.is("row")) {
                column = -1;
            } else if (xml.is("c")) {
                String address = xml.attribute("r");
                column = address.isEmpty() ? column + 1 : SheetRows.columnOf(address);
                formula = false;
            } else if (xml.is("f")) {
                formula = true;
            } else if (formula && xml.is("v")) {
                String result = xml.text();
                if (!result.isEmpty() && !isZero(result) && column < SheetRows.MAX_COLUMNS) {
                    calculated.set(column);
                }
            } else if (xml.is(MERGE)) {
                merged.add(MergedCells.Range.of(xml.attribute("ref")));
                if (merged.size() > MAX_RANGES) {
                    throw new UnreadableException(
                            "its sheet has more than " + MAX_RANGES + " merged ranges, which is Lading's limit");
                }
            }
        }
    }

    /** Whether a formula's saved result only stands in for one that was never calculated. */
    boolean isPlaceholder(int column, String result) {
        return calculatedColumns != null && !calculatedColumns.get(column) && isZero(result);
    }

    private static boolean isZero(String result) {
        return result.equals("0") || result.equals("0.0");
    }
}
