package io.lading.internal.compat.sqoop.format;

import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.source.FormatDetection;
import io.lading.internal.source.file.DecompressedFile;
import io.lading.spi.FileFormat;
import io.lading.spi.FormatRules;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import io.lading.spi.SubfolderRule;
import java.util.List;

/** Text, Avro and Parquet files as {@code sqoop export} reads them. */
public sealed class SqoopFormat implements FileFormat {
    private static final List<Option> REFUSED_OPTIONS =
            List.of(Option.EVOLVE, Option.HEADER, Option.SKIP_LINES, Option.NULL, Option.BINARY);

    /** The same with Sqoop's {@code --direct}, which reads text by the rules of {@code LOAD DATA}. */
    public static final class Direct extends SqoopFormat {
        static final String NAME = "sqoop-direct";

        @Override
        public String name() {
            return NAME;
        }
    }

    @Override
    public String name() {
        return "sqoop";
    }

    @Override
    public FormatRules rules(ReadSettings settings, Options options) {
        if (settings.footerLines() > 0) {
            throw new WrongCallException(
                    Message.of(Option.SKIP_FOOTER, " does not apply to ", Option.FORMAT.with(name()), "."));
        }
        for (Option option : REFUSED_OPTIONS) {
            if (options.has(option)) {
                throw new WrongCallException(
                        Message.of(option, " does not go with ", Option.FORMAT.with("sqoop"), "."));
            }
        }
        SubfolderRule subfolders = options.has(Option.RECURSIVE) ? SubfolderRule.ENTERED : SubfolderRule.REFUSED;
        return new FormatRules(subfolders, SqoopTextSettings.of(options).lineTerminator(), true);
    }

    @Override
    public RowReader open(InputFile file, ReadRequest request) {
        List<SqoopField> fields = SqoopFields.of(request);
        DecompressedFile content = DecompressedFile.of(file);
        if (content.start().matches("(?s)SEQ[\001-\006].*")) {
            throw new RefusedException(file.name() + " is a SequenceFile, which only Sqoop's generated class can"
                    + " read. Write the data as text, Avro or Parquet, as sqoop import --as-avrodatafile does.");
        }
        RowReader typed = FormatDetection.openIfTyped(content);
        return typed != null
                ? new SqoopTypedReader(file, typed, request.options(), fields)
                : new SqoopTextReader(content, request, fields, null);
    }
}
