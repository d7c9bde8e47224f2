package io.lading.testkit;

import io.lading.internal.sandbox.MariaDbPrograms;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The MariaDB that the sandbox would use. */
final class MariaDbInstallation implements ServerInstallation {
    private final MariaDbPrograms programs;

    MariaDbInstallation() throws IOException, InterruptedException {
        programs = MariaDbPrograms.locate(System.getenv(), System.err::println);
    }

    @Override
    public void initialize(Path data) throws IOException, InterruptedException {
        programs.initialize(data, List.of());
    }

    @Override
    public ProcessBuilder server(Path data, List<String> options) {
        List<String> all = new ArrayList<>(List.of("--debug-no-sync", "--innodb-log-file-size=64M"));
        all.addAll(options);
        return programs.server(data, all);
    }
}
