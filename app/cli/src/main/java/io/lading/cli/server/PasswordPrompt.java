package io.lading.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.StoppedException;
import io.lading.WrongCallException;
import io.lading.cli.output.CommandEnvironment;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Asks for the password of {@code -p}. */
public final class PasswordPrompt {
    /** Java's own console is gone as soon as standard input or output is redirected; the terminal is not. */
    private static final String ASK_TERMINAL = """
            exec </dev/tty || exit
            trap 'stty echo; echo >/dev/tty' EXIT
            trap exit INT TERM
            stty -echo && printf 'Password: ' >/dev/tty && IFS= read -r line && printf '%s\\n' "$line"
            """;

    private PasswordPrompt() {}

    /** Asks on the terminal. With no terminal, the password is the first line of standard input. */
    public static String ask(CommandEnvironment env, boolean inputHoldsRows) {
        try {
            String password = env.isProcess() ? askTerminal() : "";
            if (!password.isEmpty()) {
                return password.substring(0, password.length() - 1);
            }
            String line = inputHoldsRows ? null : new BufferedReader(new InputStreamReader(env.in(), UTF_8)).readLine();
            if (line == null) {
                throw new WrongCallException("-p has no terminal to ask on. Use --password-file or MYSQL_PWD.");
            }
            return line;
        } catch (IOException e) {
            throw new StoppedException("Cannot read the password: " + e.getMessage(), e);
        }
    }

    private static String askTerminal() throws IOException {
        Process process = new ProcessBuilder("sh", "-c", ASK_TERMINAL)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }
}
