package io.lading.internal.source.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.Option;
import io.lading.internal.mapping.SqlNames;
import io.lading.spi.FieldType;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import io.lading.spi.TypedField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file of typed values. A format adds the fields, and a way to decode the rows. */
public abstract class TypedReader implements RowReader {
    private final SourcePart part;
    private final String format;
    private final List<TypedField> fields;

    protected TypedReader(SourcePart part, String format, List<TypedField> fields) {
        TypedFileLimits.checkFields(fields.size());
        this.part = part;
        this.format = format;
        this.fields = fields;
    }

    /** With another reader's part and fields. */
    TypedReader(TypedReader other) {
        this(other.part, other.format, other.fields);
    }

    protected abstract RowDecoder decoder() throws IOException;

    /** Takes out of a decoded batch what is no row of the table. */
    TypedBatch trim(TypedBatch batch) {
        return batch;
    }

    @Override
    public TypedReader complete() {
        return this;
    }

    @Override
    public final SourcePart part() {
        return part;
    }

    @Override
    public final int fieldCount() {
        return fields.size();
    }

    @Override
    public @Nullable List<String> header() {
        return fields.stream().map(TypedField::name).toList();
    }

    @Override
    public final @Nullable FieldType fieldType(int field) {
        return fields.get(field).type();
    }

    @Override
    public String description() {
        return format;
    }

    @Override
    public final String rawExtension() {
        return header() == null ? "csv" : "jsonl";
    }

    @Override
    public final ReadSettings rawSettings() {
        return header() == null
                ? ReadSettings.builder()
                        .format("csv")
                        .delimiter(",")
                        .quote("\"")
                        .escape("")
                        .encoding(UTF_8)
                        .header(false)
                        .skipLines(0)
                        .build()
                : ReadSettings.builder().format("jsonl").build();
    }

    @Override
    public final Map<Option, List<String>> rawOptions() {
        boolean hasBytes = fields.stream()
                .map(TypedField::type)
                .anyMatch(type -> type != null && type.kind() == FieldType.Kind.BYTES);
        return hasBytes ? Map.of(Option.BINARY, List.of("tagged")) : Map.of();
    }

    @Override
    public final Pass read(int batchBytes) {
        return new TypedPass(this, format, new RawRowWriter(fields.size(), distinctNames()), batchBytes);
    }

    /** The names as written, but an empty or repeated one as a table gets it. */
    private List<String> distinctNames() {
        List<String> written = header();
        if (written == null) {
            return List.of();
        }
        List<String> names = new ArrayList<>(SqlNames.repair(written));
        for (int field = 0; field < names.size(); field++) {
            String name = written.get(field);
            if (!name.isBlank() && Collections.frequency(written, name) == 1) {
                names.set(field, name);
            }
        }
        return names;
    }
}
