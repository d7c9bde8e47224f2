package io.lading.internal.load.prepare;

import static java.util.Objects.requireNonNull;

import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.internal.job.Job;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.mapping.FieldMapping;
import io.lading.internal.server.Column;
import io.lading.internal.server.Table;
import io.lading.spi.FileFormat;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import io.lading.spi.TargetTable;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What it takes, beside the job, to open a load's files alike in any JVM.
 *
 * @param knownNames names that a header would hold
 * @param table null unless the format takes its fields from the table
 */
public record PartOpener(List<String> knownNames, @Nullable TargetTable table, boolean needsEveryField)
        implements Serializable {
    public PartOpener {
        knownNames = List.copyOf(knownNames);
    }

    /** For a load into {@code existing}, which is null if the table is yet to be created. */
    public static PartOpener of(LoadContext context, @Nullable Table existing, boolean needsEveryField) {
        Job job = context.job();
        return new PartOpener(
                FieldMapping.knownNames(job.columns(), existing),
                job.formatRules().isTableExport() ? describe(context.table(), existing) : null,
                needsEveryField);
    }

    private static TargetTable describe(String name, @Nullable Table existing) {
        List<Column> columns = existing == null ? List.of() : existing.columns();
        return new TargetTable(
                name,
                columns.stream()
                        .map(column -> new TargetTable.TargetColumn(
                                column.name(), column.type().sql(), !column.generated() && !column.invisible()))
                        .toList());
    }

    public RowReader open(SourcePart part, Job job) {
        ReadRequest request =
                new ReadRequest(job.reading(), knownNames, job.interop().plugInOptions(), table);
        RowReader reader = table != null && part instanceof InputFile file
                ? requireNonNull(FileFormat.named(requireNonNull(job.reading().format())))
                        .open(file, request)
                : part.open(request);
        String row = reader.rowInFooter();
        if (row != null && !job.writing().allowed().contains(WriteSettings.Risk.FOOTER_ROWS)) {
            throw new RefusedException(Message.of(
                    part.name(),
                    " may have lost its footer: ",
                    Option.SKIP_FOOTER,
                    " would skip \"",
                    row,
                    "\", which reads as a row. Check that the file is whole. Then leave out ",
                    Option.SKIP_FOOTER,
                    " to load that line, or add ",
                    Option.ALLOW.with("footer-rows"),
                    " to skip it."));
        }
        return needsEveryField ? reader.complete() : reader;
    }
}
