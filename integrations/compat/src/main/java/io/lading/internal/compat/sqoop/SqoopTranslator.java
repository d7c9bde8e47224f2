package io.lading.internal.compat.sqoop;

import io.lading.internal.compat.JobTranslator;
import io.lading.internal.compat.TranslatedJob;
import io.lading.internal.compat.TranslationContext;
import java.util.List;

/** Stands in for {@code sqoop export}. */
public final class SqoopTranslator implements JobTranslator {
    @Override
    public String name() {
        return "sqoop";
    }

    @Override
    public String help() {
        return """
                Usage: lading sqoop export [-D KEY=VALUE] [-conf FILE] [-fs URI] --connect URL --table NAME --export-dir PATH
                Runs a Sqoop 1.4.7 export to MySQL or MariaDB, with Sqoop's own options.

                Example:
                  lading sqoop export --connect jdbc:mysql://db.example.com/shop --username loader -P \\
                      --table orders --export-dir /warehouse/orders --input-fields-terminated-by '\\001' \\
                      --input-null-string '\\\\N' --input-null-non-string '\\\\N' --update-key id --update-mode allowinsert

                See docs/reference/other-tools.md. Exit status: 0 done; 1 anything else.
                """;
    }

    @Override
    public TranslatedJob translate(List<String> words, TranslationContext context) {
        return new SqoopExport(SqoopArguments.parse(OptionsFiles.expand(words)), context).translate();
    }

    @Override
    public int exitStatus(int ladingStatus) {
        return Math.min(1, ladingStatus);
    }

    @Override
    public int helpStatus() {
        return 1;
    }
}
