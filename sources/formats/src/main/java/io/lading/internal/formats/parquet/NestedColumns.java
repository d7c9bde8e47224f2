package io.lading.internal.formats.parquet;

import io.lading.spi.CellKind;
import io.lading.spi.JsonText;
import io.lading.spi.ValueBuffer;
import java.io.IOException;
import java.util.List;

/**
 * The stored columns below a nested part of the schema, which make its values as JSON.
 *
 * @param definition the definition level from which the part is there
 * @param repetition the repetition level at which it has one more item
 */
record NestedColumns(List<LeafColumn> leaves, int definition, int repetition) {
    /** Spells one item of an array or object. */
    private interface ItemReader {
        void read(ValueBuffer out) throws IOException;
    }

    /** The content, or NULL. */
    ValueAssembler optional(ValueAssembler content) {
        return out -> skipIfMissing() ? CellKind.NULL : content.read(out);
    }

    /** Leaves out a field that is absent. */
    static ValueAssembler struct(List<String> names, List<ValueAssembler> fields) {
        List<byte[]> members = names.stream().map(JsonText::member).toList();
        return out -> {
            out.write('{');
            for (int i = 0; i < fields.size(); i++) {
                int member = out.length();
                out.write(members.get(i));
                if (item(fields.get(i), out) == CellKind.ABSENT) {
                    out.setLength(member);
                }
            }
            return JsonText.close('}', out);
        };
    }

    ValueAssembler list(ValueAssembler element) {
        return repeated('[', ']', out -> item(element, out));
    }

    ValueAssembler map(ValueAssembler key, ValueAssembler value) {
        return repeated('{', '}', out -> {
            int from = out.length();
            JsonText.key(key.read(out), from, out);
            item(value, out);
        });
    }

    private ValueAssembler repeated(char opening, char closing, ItemReader item) {
        return out -> {
            out.write(opening);
            if (!skipIfMissing()) {
                do {
                    item.read(out);
                } while (leaves.get(0).repetitionLevel() == repetition);
            }
            return JsonText.close(closing, out);
        };
    }

    private static CellKind item(ValueAssembler node, ValueBuffer out) throws IOException {
        int from = out.length();
        CellKind kind = node.read(out);
        JsonText.item(kind, from, out);
        return kind;
    }

    private boolean skipIfMissing() throws IOException {
        if (leaves.get(0).definitionLevel() >= definition) {
            return false;
        }
        for (int i = 0; i < leaves.size(); i++) {
            leaves.get(i).skip();
        }
        return true;
    }
}
