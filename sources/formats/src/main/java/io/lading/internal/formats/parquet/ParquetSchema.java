package io.lading.internal.formats.parquet;

import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.internal.source.typed.UnreadableException;
import io.lading.spi.FieldType;
import io.lading.spi.TypedField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;

/** Builds the readers of a file's fields from its schema, which lists a tree depth first. */
final class ParquetSchema {
    private final ParquetFooter footer;
    private final List<LeafColumn> leaves = new ArrayList<>();
    private final List<TypedField> fields = new ArrayList<>();
    private final List<ValueAssembler> columns = new ArrayList<>();
    private int next;

    ParquetSchema(ParquetFooter footer) throws IOException {
        this.footer = footer;
        int count = nextElement().num_children;
        TypedFileLimits.checkFields(count);
        for (int i = 0; i < count; i++) {
            SchemaNode node = parse(1, 0, 0);
            boolean plain = node.children().isEmpty() && !node.isRepeated();
            FieldType type =
                    plain ? ParquetType.of(node.element(), footer).fieldType() : FieldType.of(FieldType.Kind.JSON);
            fields.add(new TypedField(node.element().name, type));
            columns.add(node.assembler());
        }
    }

    List<TypedField> fields() {
        return fields;
    }

    List<ValueAssembler> columns() {
        return columns;
    }

    List<LeafColumn> leaves() {
        return leaves;
    }

    private SchemaElement nextElement() {
        return footer.metadata().schema.get(next++);
    }

    private SchemaNode parse(int depth, int parentDefinition, int parentRepetition) throws IOException {
        TypedFileLimits.checkDepth(depth);
        SchemaElement element = nextElement();
        int definition = parentDefinition + (element.repetition_type == FieldRepetitionType.REQUIRED ? 0 : 1);
        int repetition = parentRepetition + (element.repetition_type == FieldRepetitionType.REPEATED ? 1 : 0);
        int firstLeaf = leaves.size();
        List<SchemaNode> children = new ArrayList<>();
        for (int i = 0; i < element.num_children; i++) {
            children.add(parse(depth + 1, definition, repetition));
        }
        if (children.isEmpty()) {
            if (!element.isSetType()) {
                throw new UnreadableException("its group \"" + element.name + "\" has no fields");
            }
            ColumnDescriptor descriptor =
                    new ColumnDescriptor(new String[] {element.name}, storedType(element), repetition, definition);
            leaves.add(
                    new LeafColumn(descriptor, ParquetType.of(element, footer).decoder()));
        }
        List<LeafColumn> below = List.copyOf(leaves.subList(firstLeaf, leaves.size()));
        return new SchemaNode(element, children, new NestedColumns(below, definition, repetition));
    }

    private static PrimitiveType storedType(SchemaElement element) {
        PrimitiveTypeName name = element.type == Type.BYTE_ARRAY
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(element.type.name());
        return new PrimitiveType(Repetition.OPTIONAL, name, element.type_length, element.name);
    }
}
