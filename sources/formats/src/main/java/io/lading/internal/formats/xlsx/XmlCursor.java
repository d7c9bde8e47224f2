package io.lading.internal.formats.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.internal.source.typed.TypedFileLimits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.poi.openxml4j.opc.PackagePart;

/** A part's elements, one by one. Names are matched without their namespace, which differs in strict workbooks. */
final class XmlCursor implements Closeable {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    /** Excel's own limit for a cell is 32,767. */
    private static final int MAX_TEXT_CHARACTERS = 16 << 20;

    private final Reader characters;
    private final XMLStreamReader reader;
    private int depth;

    XmlCursor(PackagePart part) throws IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        // With no DTD these would only count each &amp; and refuse a large sheet.
        factory.setProperty("http://www.oracle.com/xml/jaxp/properties/totalEntitySizeLimit", 0);
        factory.setProperty("http://www.oracle.com/xml/jaxp/properties/maxGeneralEntitySizeLimit", 0);
        // Given bytes, the parser prints to standard error when they are not UTF-8.
        characters = new InputStreamReader(
                BOMInputStream.builder().setInputStream(part.getInputStream()).get(), UTF_8.newDecoder());
        try {
            reader = factory.createXMLStreamReader(characters);
        } catch (XMLStreamException e) {
            characters.close();
            throw malformed(e);
        }
    }

    /** How many elements are open, the current one included. */
    int depth() {
        return depth;
    }

    /** Moves to the next element at any depth within the one at {@code outerDepth}; false at that one's end. */
    boolean nextWithin(int outerDepth) throws IOException {
        while (depth >= outerDepth) {
            int event = next();
            if (event == XMLStreamConstants.START_ELEMENT || event == XMLStreamConstants.END_DOCUMENT) {
                return event == XMLStreamConstants.START_ELEMENT;
            }
        }
        return false;
    }

    /** Moves to the next element of the part; false once it is read to its end. */
    boolean nextElement() throws IOException {
        return nextWithin(0);
    }

    boolean is(String name) {
        return reader.getLocalName().equals(name);
    }

    /** Empty if it is not there. */
    String attribute(String name) {
        return Objects.toString(reader.getAttributeValue(null, name), "");
    }

    /** Reads the current element to its end. */
    String text() throws IOException {
        StringBuilder text = new StringBuilder();
        appendText(text);
        return text.toString();
    }

    /** Joins the runs of a string, without the phonetic guides of Japanese text. */
    String richText() throws IOException {
        StringBuilder text = new StringBuilder();
        int outer = depth;
        while (nextWithin(outer)) {
            if (is("t")) {
                appendText(text);
            } else if (is("rPh")) {
                text();
            }
        }
        return unescape(text.toString());
    }

    /** A character that XML cannot hold is written as _x000D_. */
    static String unescape(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    private void appendText(StringBuilder text) throws IOException {
        for (int outer = depth; depth >= outer; ) {
            if (next() == XMLStreamConstants.CHARACTERS) {
                text.append(reader.getTextCharacters(), reader.getTextStart(), reader.getTextLength());
                TypedFileLimits.checkBytes(text.length(), MAX_TEXT_CHARACTERS, "a cell takes");
            }
        }
    }

    private int next() throws IOException {
        try {
            int event = reader.hasNext() ? reader.next() : XMLStreamConstants.END_DOCUMENT;
            if (event == XMLStreamConstants.START_ELEMENT) {
                TypedFileLimits.checkDepth(++depth);
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                depth--;
            }
            return event;
        } catch (XMLStreamException e) {
            throw malformed(e);
        }
    }

    private static IOException malformed(XMLStreamException e) {
        return e.getNestedException() instanceof IOException cause ? cause : new IOException("a part is not XML");
    }

    @Override
    public void close() throws IOException {
        characters.close();
    }
}
