package io.lading.cli;

import io.lading.internal.load.Loader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * What a command is given by its caller. All text for people goes through here, and so is escaped.
 *
 * @param isProcess whether the streams are the process's own, and so may be a terminal
 */
record Shell(
        Map<String, String> environment,
        InputStream in,
        PrintStream out,
        PrintStream err,
        boolean isProcess,
        Host.Loading loading) {
    Shell(Map<String, String> environment, InputStream in, PrintStream out, PrintStream err, boolean isProcess) {
        this(
                environment,
                in,
                out,
                err,
                isProcess,
                (job, options, input, progress) ->
                        Loader.ofFiles(job, input, progress).load());
    }

    void print(String line) {
        out.print(Text.escaped(line) + "\n");
    }

    /** Prints on standard error, after all that standard output has so far. */
    void tell(String line) {
        out.flush();
        err.print(Text.escaped(line) + "\n");
        err.flush();
    }

    boolean outIsTerminal() {
        return isTerminal(1);
    }

    boolean errIsTerminal() {
        return isTerminal(2);
    }

    private boolean isTerminal(int descriptor) {
        if (!isProcess || "dumb".equals(environment.get("TERM"))) {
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
