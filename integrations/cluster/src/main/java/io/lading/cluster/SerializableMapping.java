package io.lading.cluster;

import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.row.MappedInput;
import io.lading.spi.RowReader;
import java.io.Serializable;
import java.time.Instant;
import java.time.zone.ZoneRules;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A {@link MappedInput} without its readers, for a task that opens one of the files. */
record SerializableMapping(List<List<ColumnSource>> columnSources, Instant now, ZoneRules zone)
        implements Serializable {
    static SerializableMapping of(MappedInput input) {
        return new SerializableMapping(
                IntStream.range(0, input.columnSources().size())
                        .mapToObj(file -> withFileName(input, file))
                        .toList(),
                input.now(),
                input.zone());
    }

    /** A task knows a file by its address, and {@code @file} is the name that the user gave. */
    private static List<ColumnSource> withFileName(MappedInput input, int file) {
        List<ColumnSource> columnSources = input.columnSources().get(file);
        return columnSources.stream().noneMatch(column -> column.kind() == ColumnSource.Kind.FILE)
                ? List.copyOf(columnSources)
                : columnSources.stream()
                        .map(column -> column.kind() == ColumnSource.Kind.FILE
                                ? new ColumnSource(
                                        column.column(), ColumnSource.Kind.CONSTANT, -1, input.partName(file))
                                : column)
                        .toList();
    }

    /** An input that repeats one reader, so that the file keeps its number although the task opens no other. */
    MappedInput input(int file, RowReader source, int count) {
        return new MappedInput(
                Collections.nCopies(count, source), Collections.nCopies(count, columnSources.get(file)), now, zone);
    }
}
