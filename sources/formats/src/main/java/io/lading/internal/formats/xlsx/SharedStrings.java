package io.lading.internal.formats.xlsx;

import io.lading.spi.ValueBuffer;
import java.io.IOException;
import java.util.Arrays;

/** The texts that a workbook's cells name by number, held as UTF-8. */
final class SharedStrings {
    private static final int MAX_BYTES = 192 << 20;

    /** Each text is followed by as many spare bytes as its bound takes, so that the limit counts both. */
    private final ValueBuffer texts = new ValueBuffer(MAX_BYTES, "its shared texts take");

    private int[] bounds = new int[1024];
    private int count;

    void read(XmlCursor xml) throws IOException {
        while (xml.nextElement()) {
            if (xml.is("si")) {
                texts.write(xml.richText());
                texts.extend(Integer.BYTES);
                if (++count == bounds.length) {
                    bounds = Arrays.copyOf(bounds, 2 * count);
                }
                bounds[count] = texts.length();
            }
        }
    }

    String get(int index) throws IOException {
        if (index < 0 || index >= count) {
            throw new IOException("a cell names a text that is missing");
        }
        return texts.text(bounds[index], bounds[index + 1] - Integer.BYTES);
    }
}
