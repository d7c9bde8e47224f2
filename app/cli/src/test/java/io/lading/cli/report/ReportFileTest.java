package io.lading.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.Bill;
import io.lading.Lading;
import io.lading.LoadJob;
import io.lading.cli.arguments.Arguments;
import io.lading.cli.arguments.Command;
import io.lading.cli.output.CommandEnvironment;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportFileTest {
    @Test
    void theRemedyForALostReportFitsTheCause(@TempDir Path parent) throws IOException {
        Path folder = Files.createDirectory(parent.resolve("reports"));
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(printed, true, UTF_8);
        ReportFile report = ReportFile.of(
                Arguments.parse(Command.LOAD, List.of("a.csv", "--report", folder + "/a.html")),
                new CommandEnvironment(Map.of(), InputStream.nullInputStream(), out, out, false));
        report.add(
                Lading.to("mysql://localhost/shop"),
                LoadJob.into("a"),
                Bill.builder("shop", "a").build());
        Files.delete(folder);

        report.write();

        assertThat(printed.toString(UTF_8))
                .contains("there is no such folder. Make it, or name another place with --report.");
    }
}
