package io.lading.internal.source.spool;

import io.lading.internal.source.file.ReadFailure;
import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedReader;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import io.lading.spi.TypedField;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The rows of a finished {@link RowSpool}. */
record SpooledRows(Path path, long size, String fingerprint, List<TypedField> fields, long rowCount)
        implements SourcePart {
    @Override
    public String name() {
        return "written rows";
    }

    @Override
    public RowReader open(ReadRequest request) {
        return new TypedReader(this, JavaValues.DESCRIPTION, fields) {
            @Override
            protected RowDecoder decoder() {
                try {
                    return new SpoolDecoder(new FileInputStream(path.toFile()), fieldCount(), rowCount);
                } catch (IOException e) {
                    throw ReadFailure.of(name(), e);
                }
            }
        };
    }
}
