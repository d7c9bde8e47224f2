package io.lading.internal.pushed;

import io.lading.internal.input.InputFile;
import io.lading.internal.input.Inputs;
import io.lading.internal.input.RowSource;
import io.lading.internal.typed.Field;
import io.lading.internal.typed.RowDecoder;
import io.lading.internal.typed.TypedSource;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.List;

/** A finished spool, as a load's input. */
record SpoolFile(Path path, long size, String fingerprint, List<Field> fields, long rowCount) implements InputFile {
    @Override
    public String name() {
        return "written rows";
    }

    @Override
    public RowSource rows() {
        return new TypedSource(this, "Java values", fields) {
            @Override
            protected RowDecoder decoder() {
                return new Cells(open(), fieldCount(), rowCount);
            }
        };
    }

    @Override
    public SeekableByteChannel openChannel() {
        return open().getChannel();
    }

    @Override
    public FileInputStream open() {
        try {
            return new FileInputStream(path.toFile());
        } catch (IOException e) {
            throw Inputs.failure(name(), e);
        }
    }
}
