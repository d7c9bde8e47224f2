package io.lading.cli.output;

import io.lading.JobReport;
import io.lading.support.ControlCharacters;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * A command's environment variables and standard streams. All text for people goes through here, and so is escaped.
 *
 * @param isProcess whether the streams are the process's own, and so may be a terminal
 */
public record CommandEnvironment(
        Map<String, String> variables, InputStream in, PrintStream out, PrintStream err, boolean isProcess) {
    /** Prints the one object of {@code --json}. */
    public void printJson(JobReport report) {
        out.print(report.toJson() + "\n");
    }

    public void print(String line) {
        out.print(ControlCharacters.escape(line) + "\n");
    }

    /** Prints on standard error, after all that standard output has so far. */
    public void printErr(String line) {
        out.flush();
        err.print(ControlCharacters.escape(line) + "\n");
        err.flush();
    }

    public boolean outIsTerminal() {
        return isTerminal(1);
    }

    public boolean errIsTerminal() {
        return isTerminal(2);
    }

    private boolean isTerminal(int descriptor) {
        if (!isProcess || "dumb".equals(variables.get("TERM"))) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return passesTerminalTest(descriptor);
        }
    }

    /** Costs a process; Java's own console cannot tell one stream from another. */
    private static boolean passesTerminalTest(int descriptor) {
        try {
            return new ProcessBuilder("test", "-t", String.valueOf(descriptor))
                            .inheritIO()
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException noSuchProgram) {
            return false;
        }
    }
}
