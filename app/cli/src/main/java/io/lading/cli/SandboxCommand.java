package io.lading.cli;

import io.lading.Option;
import io.lading.internal.options.OptionValues;
import io.lading.internal.sandbox.Sandbox;
import io.lading.internal.sandbox.SandboxException;
import java.util.List;
import java.util.function.Consumer;

/** {@code sandbox start}, {@code stop}, {@code status} and {@code reset}. Each ends by showing the status. */
final class SandboxCommand {
    private SandboxCommand() {}

    static Outcome run(Arguments arguments, Shell shell, Consumer<String> say) {
        String action = OptionValues.choice(
                Command.SANDBOX, arguments.operands().get(0), List.of("start", "stop", "status", "reset"));
        Sandbox.Status status;
        try {
            Sandbox sandbox = new Sandbox(shell.environment(), say);
            switch (action) {
                case "start" -> sandbox.start();
                case "stop" -> sandbox.stop();
                case "reset" -> sandbox.reset();
                default -> {
                    // The status is all that is asked for.
                }
            }
            status = sandbox.status();
        } catch (SandboxException e) {
            throw SandboxTarget.explain(e);
        }
        if (arguments.has(Option.JSON)) {
            printJson(shell, status);
        } else if (!arguments.has(Option.QUIET) || action.equals("status")) {
            printText(shell, status, action.equals("reset"));
        }
        return Outcome.DONE;
    }

    private static void printText(Shell shell, Sandbox.Status status, boolean wasReset) {
        if (wasReset) {
            shell.print("The sandbox's data is deleted.");
        }
        if (status.running()) {
            shell.print("The sandbox is running on 127.0.0.1:" + status.port()
                    + (status.keptUp()
                            ? " until: " + new ShellWords(Command.SANDBOX).word("stop")
                            : " until the commands that use it end."));
            shell.print("Other clients: mariadb " + ShellWords.quote("--defaults-file=" + status.clientOptionsFile()));
        } else {
            shell.print("The sandbox is not running.");
        }
        shell.print("Its folder: " + status.folder());
    }

    private static void printJson(Shell shell, Sandbox.Status status) {
        Json.print(shell.out(), json -> {
            Json.status(json, Outcome.DONE, null);
            json.writeBooleanField("running", status.running());
            json.writeBooleanField("kept_up", status.keptUp());
            json.writeStringField("folder", status.folder().toString());
            if (status.running()) {
                json.writeNumberField("port", status.port());
                json.writeStringField(
                        "client_options_file", status.clientOptionsFile().toString());
            }
        });
    }
}
