package io.lading.internal.source.spool;

import io.lading.internal.source.file.ReadFailure;
import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedReader;
import io.lading.spi.InputFile;
import io.lading.spi.RowReader;
import io.lading.spi.TypedField;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.List;

/** A finished spool, as a load's input. */
record SpooledRows(Path path, long size, String fingerprint, List<TypedField> fields, long rowCount)
        implements InputFile {
    @Override
    public String name() {
        return "written rows";
    }

    @Override
    public RowReader rows() {
        return new TypedReader(this, JavaValues.DESCRIPTION, fields) {
            @Override
            protected RowDecoder decoder() {
                return new SpoolDecoder(open(), fieldCount(), rowCount);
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
            throw ReadFailure.of(name(), e);
        }
    }
}
