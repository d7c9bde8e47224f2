package io.lading.cli;

import io.lading.LadingException;
import io.lading.Option;
import io.lading.Options;
import io.lading.StoppedException;
import io.lading.WrongCallException;
import io.lading.internal.sandbox.SandboxException;
import io.lading.internal.server.login.Login;
import io.lading.spi.Spelling;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call of {@code lading}, from its arguments to its exit status. */
final class Invocation {
    private final List<String> words;
    private final Shell shell;
    private final Progress progress;
    private final SandboxTarget sandbox;
    private final Thread worker = Thread.currentThread();
    private final AtomicBoolean failureIsReported = new AtomicBoolean();
    private volatile String server = "";
    private volatile @Nullable SqlCommand sql;
    private volatile @Nullable StreamCommand stream;
    private volatile @Nullable DoorCall door;
    private volatile Options ofJobFile = Options.NONE;
    private boolean working = true;
    private volatile boolean stopping;

    Invocation(List<String> words, Shell shell) {
        this.words = words;
        this.shell = shell;
        Progress.Style visible = shell.errIsTerminal() ? Progress.Style.BAR : Progress.Style.LINES;
        progress = new Progress(shell, mentions(Option.QUIET) ? Progress.Style.NONE : visible, System::nanoTime);
        sandbox = new SandboxTarget(shell.environment(), progress::say);
    }

    /** Runs, and returns the status in the terms of the tool that was called. */
    int exitStatus() {
        Outcome outcome = run();
        DoorCall called = door;
        return called == null ? outcome.exitStatus : called.exitStatus(outcome);
    }

    /** Runs on the thread that made this object, and throws nothing. */
    Outcome run() {
        Outcome outcome;
        try {
            outcome = dispatch();
        } catch (SQLException | IOException | RuntimeException | Error thrown) {
            outcome = fail(stopping ? stopped(thrown) : Failures.explain(thrown));
        }
        progress.close();
        boolean outputIsLost = shell.out().checkError();
        // A load that is done stays done even if its bill was lost; the other commands exist for their output.
        if (outputIsLost && outcome == Outcome.DONE && !hasBill()) {
            outcome = fail(Failures.outputLost());
        }
        synchronized (this) {
            working = false;
        }
        releaseSandbox();
        return outcome;
    }

    /** Asks the work to end soon. Called on a signal, from another thread. */
    void stop() {
        synchronized (this) {
            stopping = true;
            StreamCommand running = stream;
            if (working && (running == null || running.stop())) {
                worker.interrupt();
            }
        }
        SqlCommand statement = sql;
        if (statement != null) {
            statement.cancel();
        }
    }

    /** Whether it is writing events that nobody could read again, and so must be given the time. */
    boolean isDraining() {
        StreamCommand running = stream;
        return running != null && !running.stop();
    }

    /** Reports in place of work that did not end when it was asked to. */
    void abandon() {
        synchronized (this) {
            if (!working) {
                return;
            }
        }
        fail(stopped(null));
        releaseSandbox();
    }

    private Outcome dispatch() throws SQLException, IOException {
        String first = words.isEmpty() ? "--help" : words.get(0);
        if (first.equals("--version") || first.equals("-V")) {
            shell.print(Help.version());
            return Outcome.DONE;
        }
        if (first.equals("--help") || first.equals("-h") || first.equals("help")) {
            printHelp();
            return words.isEmpty() ? Outcome.WRONG_CALL : Outcome.DONE;
        }
        refuseGarbledArguments();
        Optional<Door> called = Door.named(first);
        if (called.isPresent()) {
            return runDoor(new DoorCall(called.get(), shell));
        }
        Command command = command(first);
        Arguments arguments = Arguments.parse(command, words.subList(1, words.size()));
        if (arguments.has(Option.HELP)) {
            shell.out().print(Help.of(command));
            return Outcome.DONE;
        }
        return switch (command) {
            case LOAD, PLAN, VERIFY -> runJob(arguments);
            case STREAM -> {
                StreamCommand running = new StreamCommand(shell, destination(arguments), progress);
                stream = running;
                yield running.run();
            }
            case RUN -> runJobFile(JobFile.load(arguments, shell.environment()));
            case STATS -> StatsCommand.run(shell, destination(arguments), progress);
            case TABLES -> new CatalogueCommands(shell, destination(arguments)).tables();
            case DESCRIBE -> new CatalogueCommands(shell, destination(arguments)).describe();
            case SQL -> {
                SqlCommand statement = new SqlCommand(shell, destination(arguments));
                sql = statement;
                yield statement.run();
            }
            case SANDBOX -> SandboxCommand.run(arguments, shell, progress::say);
        };
    }

    private void printHelp() {
        if (words.size() < 2) {
            shell.out().print(Help.overview());
            return;
        }
        Door.named(words.get(1))
                .ifPresentOrElse(
                        called -> new DoorCall(called, shell).printHelp(),
                        () -> shell.out().print(Help.of(command(words.get(1)))));
    }

    private Outcome runDoor(DoorCall call) {
        door = call;
        call.read(words.subList(1, words.size()));
        if (call.wantsHelp()) {
            return call.help();
        }
        Arguments translated = call.arguments();
        return translated.has(Option.PRINT_JOB)
                ? JobPrinter.print(translated, shell)
                : call.load(destination(translated), progress);
    }

    private Outcome runJobFile(Arguments load) {
        ofJobFile = load.options();
        if (load.has(Option.QUIET)) {
            progress.silence();
        }
        return runJob(load);
    }

    private Outcome runJob(Arguments arguments) {
        if (arguments.has(Option.PRINT_JOB)) {
            return JobPrinter.print(arguments, shell);
        }
        return arguments.has(Option.TABLE_PER_FILE)
                ? new PerFileCommands(shell, destination(arguments)).run(progress)
                : new JobCommands(shell, destination(arguments)).run(progress);
    }

    private Destination destination(Arguments arguments) {
        Destination destination = Destination.choose(arguments, shell, sandbox);
        server = destination.target().name();
        return destination;
    }

    private static Command command(String word) {
        if (word.startsWith("-") || Login.isUrl(word)) {
            throw new WrongCallException("The command comes first, as in: " + Help.usage(Command.LOAD));
        }
        List<String> names = Stream.concat(Arrays.stream(Command.values()), Arrays.stream(Door.values()))
                .map(Object::toString)
                .toList();
        return Arrays.stream(Command.values())
                .filter(command -> command.toString().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> Spelling.noneOf("lading", word, names));
    }

    /** Under a locale that is not UTF-8, Java has replaced each byte outside ASCII before Lading sees it. */
    private void refuseGarbledArguments() {
        for (String word : words) {
            if (word.indexOf('\uFFFD') >= 0 && !"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
                throw new WrongCallException(
                        "An argument has characters that this locale cannot pass on. Set LC_ALL=C.UTF-8.");
            }
        }
    }

    private Outcome fail(LadingException failure) {
        progress.close();
        if (!failureIsReported.getAndSet(true)) {
            Failures.tell(shell, failure);
            if (mentions(Option.JSON) && hasBill()) {
                Json.print(shell.out(), Ending.of(Failures.emptyBill(server, failure), null));
            } else if (mentions(Option.JSON)) {
                Json.print(shell.out(), json -> Json.status(json, Outcome.of(failure), failure.getMessage()));
            }
            shell.out().flush();
        }
        return Outcome.of(failure);
    }

    private LadingException stopped(@Nullable Throwable cause) {
        return new StoppedException(
                "Stopped by a signal." + (hasBill() ? " Some rows may be in; the same command carries on." : ""),
                cause);
    }

    private void releaseSandbox() {
        try {
            sandbox.close();
        } catch (SandboxException e) {
            shell.tell("The sandbox could not be stopped: " + e.getMessage());
        }
    }

    private boolean hasBill() {
        return !words.isEmpty()
                && (Door.named(words.get(0)).isPresent()
                        || Stream.of(Command.LOAD, Command.RUN, Command.STREAM)
                                .anyMatch(command -> command.toString().equalsIgnoreCase(words.get(0))));
    }

    /** Looks at the raw words, since a call that cannot be parsed still gets its answer in the form it asked for. */
    private boolean mentions(Option flag) {
        int end = words.indexOf("--");
        return ofJobFile.has(flag) || (end < 0 ? words : words.subList(0, end)).contains(flag.toString());
    }
}
