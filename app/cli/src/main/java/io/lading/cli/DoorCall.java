package io.lading.cli;

import io.lading.Bill;
import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.internal.compat.Caller;
import io.lading.internal.compat.FrontDoor;
import io.lading.internal.compat.Translation;
import io.lading.internal.options.QualifiedTableName;
import io.lading.internal.server.login.Login;
import io.lading.internal.source.file.Inputs;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call of another tool's command, which ends up as a call of {@code load}. */
final class DoorCall implements Caller {
    /** Options of {@code load} that work after any door, and overrule what the door says. */
    private static final List<Option> OWN = List.of(
            Option.TO,
            Option.JSON,
            Option.QUIET,
            Option.PRINT_JOB,
            Option.LINEAGE,
            Option.REPORT,
            Option.MAX_REJECTS,
            Option.REJECTS,
            Option.ALLOW,
            Option.ROUND,
            Option.TIME_ZONE,
            Option.ATOMIC,
            Option.NO_SWAP,
            Option.AGAIN,
            Option.TEMP_DIR,
            Option.MEMORY,
            Option.SSL_MODE,
            Option.SSL_CA);

    private final Shell shell;
    private final FrontDoor door;
    private final List<String> toolWords = new ArrayList<>();
    private final Map<Option, List<String>> ownOptions = new EnumMap<>(Option.class);
    private Function<Bill, List<String>> closingLines = bill -> List.of();

    DoorCall(Door called, Shell shell) {
        this.shell = shell;
        door = find(called);
    }

    /** Parts Lading's own options from the tool's words, which follow the door's name. */
    void read(List<String> words) {
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            String[] nameAndValue = word.split("=", 2);
            OWN.stream()
                    .filter(own -> own.toString().equals(nameAndValue[0]))
                    .findFirst()
                    .ifPresentOrElse(
                            own -> take(own, nameAndValue.length == 2 ? nameAndValue[1] : null, rest),
                            () -> toolWords.add(word));
        }
    }

    private void take(Option own, @Nullable String attached, Iterator<String> rest) {
        List<String> values = ownOptions.computeIfAbsent(own, first -> new ArrayList<>());
        if (own.isFlag()) {
            if (attached != null) {
                throw Arguments.takesNoValue(own);
            }
            return;
        }
        String value = attached == null && rest.hasNext() ? rest.next() : attached;
        if (value == null || (attached == null && value.startsWith("--"))) {
            throw Arguments.needsValue(own);
        }
        values.add(value);
    }

    boolean wantsHelp() {
        return toolWords.isEmpty() || toolWords.contains("--help");
    }

    Outcome help() {
        printHelp();
        return toolWords.isEmpty() ? Outcome.WRONG_CALL : Outcome.DONE;
    }

    void printHelp() {
        shell.out()
                .print(door.help()
                        + Help.options(
                                "Lading's own options; the job's settings stand in for their defaults",
                                Command.LOAD,
                                OWN));
    }

    /** Translates, and tells the notices. Secrets travel as driver options, which nothing prints. */
    Arguments arguments() {
        Translation translation = door.translate(toolWords, this);
        closingLines = translation.closingLines();
        translation.notices().forEach(notice -> shell.tell("lading: " + notice));
        Map<Option, List<String>> options = new EnumMap<>(Option.class);
        translation
                .options()
                .forEach((name, values) -> options.put(Option.named(name).orElseThrow(), new ArrayList<>(values)));
        translation
                .secrets()
                .forEach((name, value) -> options.computeIfAbsent(Option.DRIVER_OPTION, first -> new ArrayList<>())
                        .add(0, name + "=" + value));
        if (namesAnotherAccount()) {
            options.keySet().removeIf(option -> option.group == Option.Group.LOGIN);
        }
        if (ownOptions.getOrDefault(Option.TO, List.of()).stream().anyMatch(Login::choosesTls)) {
            options.getOrDefault(Option.DRIVER_OPTION, new ArrayList<>()).remove(Translation.UNVERIFIED_TLS);
        }
        // The other tool's own rules have already told the table from its database.
        options.getOrDefault(Option.TABLE, new ArrayList<>()).replaceAll(QualifiedTableName::quoteIfNeeded);
        options.putAll(ownOptions);
        return Arguments.of(Command.LOAD, options, translation.inputs());
    }

    Outcome load(Destination destination, Progress progress) {
        if (destination.target() instanceof Login login && !login.verifiesServer()) {
            shell.tell("lading: The link to " + login.name() + " is unverified: nothing proves who answers."
                    + " To verify it, add --ssl-mode VERIFY_IDENTITY, and --ssl-ca FILE for an authority of your own.");
        }
        return new JobCommands(shell, destination)
                .load(progress, bill -> closingLines.apply(bill).forEach(shell::tell));
    }

    int exitStatus(Outcome outcome) {
        return wantsHelp() && outcome == Outcome.DONE ? door.helpStatus() : door.exitStatus(outcome.exitStatus);
    }

    @Override
    public Map<String, String> environment() {
        return shell.environment();
    }

    @Override
    public boolean namesServer() {
        return ownOptions.containsKey(Option.TO);
    }

    @Override
    public String askPassword() {
        return PasswordPrompt.ask(shell, false);
    }

    @Override
    public byte[] read(String address, Map<String, String> hadoopSettings) {
        return Inputs.readSmall(address, hadoopSettings);
    }

    /** The job's own login must then neither overrule that account nor reach that server. */
    private boolean namesAnotherAccount() {
        return ownOptions.getOrDefault(Option.TO, List.of()).stream().anyMatch(url -> url.matches(".*(@|[?&]user=).*"));
    }

    private static FrontDoor find(Door called) {
        for (FrontDoor door : ServiceLoader.load(FrontDoor.class, FrontDoor.class.getClassLoader())) {
            if (door.name().equals(called.toString())) {
                return door;
            }
        }
        throw new WrongCallException("This build of Lading lacks the command " + called + ".");
    }
}
