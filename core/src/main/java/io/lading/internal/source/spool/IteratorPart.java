package io.lading.internal.source.spool;

import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import io.lading.spi.TypedField;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows from code that an iterator gives. */
public record IteratorPart(
        String name,
        List<TypedField> fields,
        String fingerprint,
        Supplier<? extends Iterator<@Nullable Object[]>> rows,
        boolean canBeReadAgain)
        implements SourcePart {
    @Override
    public String tableName() {
        return name;
    }

    @Override
    public RowReader open(ReadRequest request) {
        return new IteratorReader(this, fields, rows);
    }
}
