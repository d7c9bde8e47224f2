package io.lading.internal.formats.parquet;

import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** An element of the schema's tree. */
record SchemaNode(SchemaElement element, List<SchemaNode> children, NestedColumns nesting) {
    boolean isRepeated() {
        return element.repetition_type == FieldRepetitionType.REPEATED;
    }

    boolean wrapsRepetition() {
        return children.size() == 1 && children.get(0).isRepeated();
    }

    @Nullable
    SchemaNode child(String name) {
        return children.stream()
                .filter(child -> child.element.name.equals(name))
                .findFirst()
                .orElse(null);
    }

    ValueAssembler assembler() {
        if (isRepeated()) {
            return nesting.list(content());
        }
        return children.isEmpty() ? content() : nesting.optional(content());
    }

    /** One value of a part that is known to be there. */
    private ValueAssembler content() {
        if (children.isEmpty()) {
            return nesting.leaves().get(0);
        }
        ConvertedType converted = element.converted_type;
        boolean logical = element.isSetLogicalType();
        if (logical && element.logicalType.isSetVARIANT()) {
            return VariantAssembler.of(this);
        }
        if (wrapsRepetition()) {
            SchemaNode entry = children.get(0);
            boolean map = converted == ConvertedType.MAP
                    || converted == ConvertedType.MAP_KEY_VALUE
                    || (logical && element.logicalType.isSetMAP());
            if (map && entry.children.size() == 2) {
                return entry.nesting.map(
                        entry.children.get(0).assembler(), entry.children.get(1).assembler());
            }
            if (map || converted == ConvertedType.LIST || (logical && element.logicalType.isSetLIST())) {
                return entry.nesting.list(
                        entry.isElementOf(this)
                                ? entry.content()
                                : entry.children.get(0).assembler());
            }
        }
        return struct(SchemaNode::assembler);
    }

    ValueAssembler struct(Function<SchemaNode, ValueAssembler> member) {
        return NestedColumns.struct(
                children.stream().map(child -> child.element.name).toList(),
                children.stream().map(member).toList());
    }

    /** Older writers repeat a list's element itself, with no group around it. */
    private boolean isElementOf(SchemaNode list) {
        return children.size() != 1
                || wrapsRepetition()
                || element.name.equals("array")
                || element.name.equals(list.element.name + "_tuple");
    }
}
