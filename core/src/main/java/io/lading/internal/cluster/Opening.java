package io.lading.internal.cluster;

import io.lading.RefusedException;
import io.lading.internal.job.Job;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.source.FormatDetection;
import io.lading.internal.source.sqoop.SqoopField;
import io.lading.internal.source.sqoop.SqoopTextReader;
import io.lading.spi.InputFile;
import io.lading.spi.RowReader;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What it takes, beside the job, to open a load's files alike in any JVM.
 *
 * @param knownNames names that a header would hold
 * @param sqoopFields null unless the files are read as Sqoop reads them
 */
public record Opening(List<String> knownNames, @Nullable List<SqoopField> sqoopFields, boolean needsEveryField)
        implements Serializable {
    public Opening {
        knownNames = List.copyOf(knownNames);
    }

    public RowReader open(InputFile file, Job job) {
        RowReader source = sqoopFields == null
                ? FormatDetection.open(file, job.reading(), knownNames)
                : SqoopTextReader.open(file, job, sqoopFields);
        String row = source.rowInFooter();
        if (row != null && !job.writing().allowed().contains(WriteSettings.Risk.FOOTER_ROWS)) {
            throw new RefusedException(file.name() + " may have lost its footer: --skip-footer would skip \"" + row
                    + "\", which reads as a row. Check that the file is whole. Then leave out --skip-footer to load"
                    + " that line, or add --allow footer-rows to skip it.");
        }
        return needsEveryField ? source.complete() : source;
    }
}
