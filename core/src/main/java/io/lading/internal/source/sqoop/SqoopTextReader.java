package io.lading.internal.source.sqoop;

import io.lading.Option;
import io.lading.RefusedException;
import io.lading.internal.job.Job;
import io.lading.internal.job.SqoopSettings;
import io.lading.internal.source.FormatDetection;
import io.lading.internal.source.TextSplits;
import io.lading.internal.source.file.DecompressedFile;
import io.lading.internal.source.text.TextStream;
import io.lading.spi.FileSplit;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A text file as Sqoop exports it. Nothing is detected, and no line is passed over. */
public final class SqoopTextReader extends SqoopExportReader {
    private final DecompressedFile content;
    private final ReadSettings reading;
    private final SqoopSettings.Text text;
    private final SqoopDelimiters marks;
    private final Job job;
    private final @Nullable FileSplit stretch;

    private SqoopTextReader(DecompressedFile content, Job job, List<SqoopField> fields, @Nullable FileSplit stretch) {
        super(content.file(), fields);
        this.job = job;
        this.stretch = stretch;
        this.content = content;

        reading = job.reading();
        text = job.sqoop().text();
        marks = new SqoopDelimiters(reading, text);
    }

    /** Opens text, or a file whose content shows it to be of a format with types. */
    public static RowReader open(InputFile file, Job job, List<SqoopField> fields) {
        DecompressedFile content = DecompressedFile.of(file);
        if (content.start().matches("(?s)SEQ[\001-\006].*")) {
            throw new RefusedException(file.name() + " is a SequenceFile, which only Sqoop's generated class can"
                    + " read. Write the data as text, Avro or Parquet, as sqoop import --as-avrodatafile does.");
        }
        RowReader typed = FormatDetection.openIfTyped(content);
        return typed != null
                ? new SqoopTypedReader(file, typed, job, fields)
                : new SqoopTextReader(content, job, fields, null);
    }

    @Override
    public String description() {
        return content.describe(marks.direct ? "Sqoop's text for --direct" : "Sqoop's text");
    }

    @Override
    public ReadSettings rawSettings() {
        return ReadSettings.builder()
                .format(reading.format())
                .delimiter(Objects.requireNonNullElse(reading.delimiter(), ","))
                .quote(Objects.toString(reading.quote(), ""))
                .escape(reading.escape())
                .encoding(StandardCharsets.UTF_8)
                .header(false)
                .skipLines(0)
                .build();
    }

    @Override
    public Pass read(int batchBytes) {
        return new SqoopTextPass(
                part().name(),
                stretch == null
                        ? new TextStream(content, reading.encoding())
                        : TextStream.from(content, stretch.from()),
                stretch == null ? new FileSplit(0, FileSplit.END, 1) : stretch,
                marks,
                new SqoopCells(marks, text, fields),
                Math.min(batchBytes, content.mostBytes() + 1));
    }

    @Override
    public Map<Option, List<String>> rawOptions() {
        Map<Option, List<String>> options = new LinkedHashMap<>();
        if (text.quoteRequired()) {
            options.put(Option.QUOTE_REQUIRED, List.of());
        }
        if (text.nullString() != null) {
            options.put(Option.NULL_STRING, List.of(text.nullString()));
        }
        if (text.nullNonString() != null) {
            options.put(Option.NULL_NON_STRING, List.of(text.nullNonString()));
        }
        if (!text.javaTypes().isEmpty()) {
            options.put(
                    Option.JAVA_TYPE,
                    text.javaTypes().entrySet().stream().map(Object::toString).toList());
        }
        return options;
    }

    @Override
    public List<FileSplit> splits(long bytes) {
        return TextStream.canSeek(content, reading.encoding()) ? TextSplits.byScanning(this, bytes) : List.of();
    }

    @Override
    public RowReader within(FileSplit part) {
        return new SqoopTextReader(content, job, fields, part);
    }
}
