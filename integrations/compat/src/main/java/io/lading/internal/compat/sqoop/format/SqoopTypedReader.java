package io.lading.internal.compat.sqoop.format;

import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.RefusedException;
import io.lading.internal.options.OptionValues;
import io.lading.spi.FieldType;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowBatch;
import io.lading.spi.RowReader;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Avro or Parquet as Sqoop exports it: a field for each column, found by name, and longs as times. */
final class SqoopTypedReader extends SqoopExportReader {
    private final RowReader file;
    private final int[] inFile;
    private final int[] timeFields;
    private final ZoneId zone;

    SqoopTypedReader(InputFile input, RowReader file, Options options, List<SqoopField> fields) {
        super(input, fields);
        this.file = file;

        zone = options.value(Option.TIME_ZONE).map(OptionValues::zone).orElse(ZoneOffset.UTC);
        List<String> names = Objects.requireNonNullElse(file.header(), List.of());
        inFile = fields.stream().mapToInt(field -> find(field.name(), names)).toArray();
        timeFields = IntStream.range(0, inFile.length)
                .filter(this::countsMilliseconds)
                .toArray();
        List<String> unused = new ArrayList<>(names);
        IntStream.of(inFile).forEach(index -> unused.remove(names.get(index)));
        if (!unused.isEmpty() && !options.has(Option.COLUMNS)) {
            throw new RefusedException(Message.of(
                    part().name(),
                    " has a field \"",
                    unused.get(0),
                    "\", and the table has no such column. To leave it out, name the columns to load with ",
                    Option.COLUMNS,
                    "."));
        }
    }

    private int find(String column, List<String> names) {
        int[] matches = IntStream.range(0, names.size())
                .filter(index -> names.get(index).equalsIgnoreCase(column))
                .toArray();
        if (matches.length != 1) {
            throw new RefusedException(Message.of(
                    part().name() + " has " + (matches.length == 0 ? "no field" : "several fields")
                            + " for column \"" + column + "\". Its fields are " + String.join(", ", names)
                            + ". Name the columns to load with ",
                    Option.COLUMNS,
                    "."));
        }
        return matches[0];
    }

    private boolean countsMilliseconds(int field) {
        return switch (fields.get(field).kind()) {
            case DATE, TIME, DATETIME -> FieldType.integer(Long.SIZE, true).equals(file.fieldType(inFile[field]));
            case STRING, BYTES, BOOLEAN, OTHER -> false;
        };
    }

    @Override
    public Pass read(int batchBytes) {
        Pass pass = file.read(batchBytes);
        return new Pass() {
            @Override
            public @Nullable Callable<RowBatch> next() {
                Callable<RowBatch> task = pass.next();
                return task == null ? null : () -> new SqoopTypedBatch(task.call(), inFile, fields, timeFields, zone);
            }

            @Override
            public void close() {
                pass.close();
            }
        };
    }

    @Override
    public @Nullable FieldType fieldType(int field) {
        return countsMilliseconds(field) ? null : file.fieldType(inFile[field]);
    }

    @Override
    public String description() {
        return file.description();
    }

    @Override
    public List<Message> notes() {
        return file.notes();
    }

    @Override
    public String rawExtension() {
        return file.rawExtension();
    }

    @Override
    public ReadSettings rawSettings() {
        return file.rawSettings();
    }

    @Override
    public Map<Option, List<String>> rawOptions() {
        return file.rawOptions();
    }
}
