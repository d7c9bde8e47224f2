package io.lading.cli.jobfile;

import io.lading.cli.arguments.Arguments;
import java.util.List;

/**
 * A job as a command line or a job file describes it.
 *
 * @param whole if tables are listed, the options that they share, and the inputs of them all
 * @param tables those that a job file lists, each with its defaults filled in; empty for any other job
 */
public record JobArguments(Arguments whole, List<Arguments> tables) {
    public static JobArguments of(Arguments arguments) {
        return new JobArguments(arguments, List.of());
    }
}
