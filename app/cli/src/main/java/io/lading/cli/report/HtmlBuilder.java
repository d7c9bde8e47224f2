package io.lading.cli.report;

import io.lading.support.ControlCharacters;

/** A page being written. Markup comes only from the code; all that is filled in is escaped. */
final class HtmlBuilder {
    private final StringBuilder page = new StringBuilder();

    /** Appends markup, with each {@code {}} in it standing for the next value. */
    HtmlBuilder add(String markup, Object... values) {
        int from = 0;
        for (Object value : values) {
            int gap = markup.indexOf("{}", from);
            page.append(markup, from, gap).append(escaped(value.toString()));
            from = gap + 2;
        }
        page.append(markup, from, markup.length());
        return this;
    }

    private static String escaped(String text) {
        return ControlCharacters.escape(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    @Override
    public String toString() {
        return page.toString();
    }
}
