package io.lading.cli;

import io.lading.Option;
import io.lading.Options;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.job.ServerAddress;
import io.lading.internal.options.JobServers;
import io.lading.internal.options.Jobs;
import io.lading.internal.options.QualifiedTableName;
import io.lading.internal.options.SqoopOptions;
import io.lading.internal.server.login.Login;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The server that a command was pointed at.
 *
 * @param arguments where the login options are
 */
record Destination(ServerAddress target, List<ServerAddress> replicas, Arguments arguments) {
    private static final String VARIABLE = "LADING_TO";

    static Destination choose(Arguments arguments, Shell shell, SandboxTarget sandbox) {
        boolean loads = arguments.command() == Command.LOAD || arguments.command() == Command.STREAM;
        String url = arguments.value(Option.TO).orElse(shell.environment().get(VARIABLE));
        if (url == null) {
            for (Option option : arguments.options().given()) {
                if (option.group == Option.Group.LOGIN || option == Option.REPLICA) {
                    throw new WrongCallException(option + " needs a server, and none is named. Add --to URL, or set "
                            + VARIABLE + "; the sandbox takes no login options.");
                }
            }
            Arguments resolved = resolveTable(arguments, given -> sandbox.use(JobServers.database(given), false));
            Options options = resolved.options();
            sandbox.use(JobServers.database(options), loads && JobServers.createsDatabase(options));
            return new Destination(sandbox, List.of(), resolved);
        }
        if (url.isBlank()) {
            throw new WrongCallException(
                    arguments.has(Option.TO)
                            ? "--to is empty. Give it a URL, or leave it out to use the sandbox."
                            : VARIABLE + " is empty. Set it to a URL, or unset it to use the sandbox.");
        }
        String password = askPassword(arguments, shell);
        Arguments resolved = resolveTable(
                arguments,
                given -> JobServers.login(url, given, password, shell.environment(), false)
                        .target());
        JobServers servers = JobServers.login(url, resolved.options(), password, shell.environment(), loads);
        return new Destination(servers.target(), servers.replicas(), resolved);
    }

    /** Moves the database out of a table's name, which {@code stats} and {@code describe} take as their operand. */
    private static Arguments resolveTable(Arguments arguments, Function<Options, ServerAddress> usualDatabase) {
        Command command = arguments.command();
        if (command != Command.STATS && command != Command.DESCRIBE) {
            return new Arguments(
                    command, QualifiedTableName.resolve(arguments.options(), usualDatabase), arguments.operands());
        }
        Options options = QualifiedTableName.resolve(
                arguments.options().with(Option.TABLE, arguments.operands().get(0)), usualDatabase);
        String table = QualifiedTableName.unquote(options.value(Option.TABLE).orElseThrow());
        return new Arguments(command, options.without(Option.TABLE), List.of(table));
    }

    /** Starts a command that reaches the same server in the same way, and shows no password. */
    ShellWords command(Command command) {
        ShellWords words = new ShellWords(command);
        arguments.value(Option.DATABASE).ifPresent(name -> words.option(Option.DATABASE.toString(), name));
        if (!(target instanceof Login login)) {
            return words;
        }
        boolean asksForPassword = arguments.has(Option.P);
        if (arguments.has(Option.TO)) {
            words.option("--to", login.urlWithoutPasswords());
            asksForPassword |= login.urlHoldsPassword();
        } else {
            // In a shell that lacks the variable this is a wrong call, where no --to at all would mean the sandbox.
            words.verbatim("--to \"$" + VARIABLE + "\"");
        }
        for (Option option : arguments.options().given()) {
            if (option == Option.COMPRESS) {
                words.word(option.toString());
            } else if (option.group == Option.Group.LOGIN && !option.isFlag()) {
                for (String value : arguments.values(option)) {
                    String name = value.split("=", 2)[0];
                    if (option == Option.DRIVER_OPTION && Login.isSecretOption(name)) {
                        asksForPassword |= name.equalsIgnoreCase("password") && !value.equals(name + "=");
                    } else {
                        words.option(option.toString(), value);
                    }
                }
            }
        }
        return asksForPassword && !arguments.has(Option.PASSWORD_FILE) ? words.word("-p") : words;
    }

    /** The job that the arguments describe. */
    Job job(Map<String, String> environment) {
        Job job = Jobs.from(arguments.options(), arguments.operands(), new JobServers(target, replicas), environment);
        if (arguments.command() == Command.VERIFY) {
            SqoopOptions.requireTable(arguments.options());
        }
        if (arguments.has(Option.TABLE_PER_FILE)) {
            SqoopOptions.refuseWithProcedure(Option.TABLE_PER_FILE, arguments.options());
        }
        return job;
    }

    private static @Nullable String askPassword(Arguments arguments, Shell shell) {
        if (!arguments.has(Option.P)) {
            return null;
        }
        if (arguments.has(Option.PASSWORD_FILE)) {
            throw new WrongCallException("Give either -p or --password-file, not both.");
        }
        return PasswordPrompt.ask(shell, arguments.operands().contains("-"));
    }
}
