package io.lading.stream;

import io.lading.JobReport;
import io.lading.Lading;
import io.lading.harness.ApiDriver;

/** Adds the command {@code stream}, which it runs through {@link LineStream}. */
public final class StreamApiDriver extends ApiDriver {
    @Override
    protected JobReport run(Lading lading, ParsedCommand command) {
        if (!command.name().equals("stream")) {
            return super.run(lading, command);
        }
        return report(
                LineStream.of(lading, command.inputs().get(0), command.in(), command.options())
                        .run(),
                command);
    }
}
