package io.lading.cli.jobfile;

import io.lading.LadingException;
import io.lading.Option;
import io.lading.Options;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.cli.arguments.Arguments;
import io.lading.cli.arguments.Command;
import io.lading.cli.arguments.CommandOption;
import io.lading.support.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Reads a job file as the arguments of {@code load}. Its keys are the options' own names, and its values are taken as
 * they are written, so {@code 007} and {@code no} mean what they would on the command line.
 */
public final class JobFile {
    static final String VERSION_KEY = "version";
    static final String VERSION = "1";
    static final String INPUT_KEY = "input";

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");

    private final String name;
    private final Map<String, String> given;
    private final Map<String, String> environment;
    private final Set<String> used = new HashSet<>();
    private final Map<CommandOption, List<String>> options = new TreeMap<>();
    private final List<String> inputs = new ArrayList<>();

    private JobFile(String name, Map<String, String> given, Map<String, String> environment) {
        this.name = name;
        this.given = given;
        this.environment = environment;
    }

    /** The load that a call of {@code run} stands for. Options on the command line overrule the file's. */
    public static Arguments load(Arguments run, Map<String, String> environment) {
        JobFile file = new JobFile(run.operands().get(0), names(run), environment);
        file.read();
        if (run.has(Option.HEADER) || run.has(Option.NO_HEADER)) {
            file.options.remove(CommandOption.of(Option.HEADER));
            file.options.remove(CommandOption.of(Option.NO_HEADER));
        }
        file.options.putAll(run.given());
        file.options.remove(CommandOption.ARG);
        return Arguments.of(Command.LOAD, file.options, file.inputs);
    }

    private static Map<String, String> names(Arguments run) {
        Map<String, String> names = new LinkedHashMap<>();
        for (String pair : Stream.concat(run.operands().stream().skip(1), run.values(CommandOption.ARG).stream())
                .toList()) {
            if (!pair.matches("(?s)[\\w.-]+=.*")) {
                throw new WrongCallException("What follows the job file must be NAME=VALUE, or an option.");
            }
            names.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return names;
    }

    private void read() {
        if (!(compose() instanceof MappingNode job)) {
            throw new WrongCallException(name + " is no job file, which has lines such as \"input: orders.csv\".");
        }
        Set<String> keys = new HashSet<>();
        for (NodeTuple entry : job.getValue()) {
            String key = scalar(entry.getKeyNode());
            if (!keys.add(key)) {
                throw errorAt(entry.getKeyNode(), key + " is given more than once. Keep one.");
            }
            take(key, entry.getKeyNode(), entry.getValueNode());
        }
        if (inputs.isEmpty()) {
            throw new WrongCallException(name + " names no input. Add a line such as \"input: orders.csv\".");
        }
        for (String unused : given.keySet()) {
            if (!used.contains(unused)) {
                throw new WrongCallException(name + " has no ${" + unused + "}." + Spelling.hint(unused, used));
            }
        }
    }

    private @Nullable Node compose() {
        try (InputStream text = Files.newInputStream(Path.of(name))) {
            return new Compose(LoadSettings.builder().build())
                    .composeInputStream(text)
                    .orElse(null);
        } catch (NoSuchFileException e) {
            throw new RefusedException("There is no job file " + name + ".");
        } catch (IOException e) {
            throw new RefusedException("The job file " + name + " cannot be read (" + e + ").");
        } catch (MarkedYamlEngineException e) {
            // Its own message quotes the line, and an alias's name; either may hold a password.
            throw new WrongCallException(place(e.getProblemMark()) + " is not valid YAML: "
                    + e.getProblem().replaceFirst("(?s)(?<=undefined alias).*", "")
                    + ". Indent with spaces, and put single quotes round a value that has *, @, |, # or a backslash.");
        } catch (YamlEngineException e) {
            throw new WrongCallException(name + " cannot be read as YAML in UTF-8: " + e.getMessage());
        }
    }

    private void take(String key, Node keyNode, Node value) {
        if (key.equals(VERSION_KEY)) {
            if (!scalar(value).equals(VERSION)) {
                throw errorAt(value, "this Lading reads job files of version " + VERSION + " only.");
            }
        } else if (key.equals(INPUT_KEY)) {
            items(value).forEach(item -> inputs.add(text(item)));
        } else {
            CommandOption option = option(key, keyNode);
            if (option.isFlag()) {
                takeFlag(option, value);
            } else {
                values(option, value)
                        .forEach(text -> options.computeIfAbsent(option, first -> new ArrayList<>())
                                .add(text));
            }
        }
    }

    private CommandOption option(String key, Node keyNode) {
        List<String> keys = new ArrayList<>(List.of(INPUT_KEY, VERSION_KEY));
        for (CommandOption option : Command.LOAD.options()) {
            if (option != CommandOption.HELP && option != CommandOption.PRINT_JOB) {
                if (option.word.equals(key)) {
                    return option;
                }
                keys.add(option.word);
            }
        }
        throw errorAt(
                keyNode,
                key.equals("password")
                        ? "a job file holds no password. Use password-file, or MYSQL_PWD."
                        : "there is no key \"" + key.split("[:@=]", 2)[0] + "\"." + Spelling.hint(key, keys));
    }

    private void takeFlag(CommandOption option, Node value) {
        String word = text(value).toLowerCase(Locale.ROOT);
        if (List.of("true", "yes", "on").contains(word)) {
            options.put(option, List.of());
        } else if (!List.of("false", "no", "off").contains(word)) {
            throw errorAt(value, option.word + " takes true or false.");
        } else if (option.jobOption == Option.HEADER) {
            options.put(CommandOption.of(Option.NO_HEADER), List.of());
        }
    }

    private List<String> values(CommandOption option, Node value) {
        if (value instanceof MappingNode pairs && option.label.contains("=")) {
            return pairs.getValue().stream()
                    .map(pair -> text(pair.getKeyNode()) + "=" + text(pair.getValueNode()))
                    .toList();
        }
        return option.repeats ? items(value).stream().map(this::names).toList() : List.of(names(value));
    }

    /** A list stands for names with commas between, and so a comma within an item is part of its name. */
    private String names(Node node) {
        return node instanceof SequenceNode list
                ? Options.list(list.getValue().stream().map(this::text).toList())
                : text(node);
    }

    private static List<Node> items(Node node) {
        return node instanceof SequenceNode list ? list.getValue() : List.of(node);
    }

    /** Names are filled in after parsing, so that no value can change the file's structure. */
    private String text(Node node) {
        return PLACEHOLDER.matcher(scalar(node)).replaceAll(found -> {
            String wanted = found.group(1);
            if (wanted == null) {
                return "\\${";
            }
            if (found.group(2).isEmpty() || !wanted.matches("[\\w.-]+")) {
                throw errorAt(node, "a ${ must be followed by a name and }. Write $${ for the characters themselves.");
            }
            used.add(wanted);
            String value = given.containsKey(wanted) ? given.get(wanted) : environment.get(wanted);
            if (value == null) {
                Set<String> known = new LinkedHashSet<>(given.keySet());
                known.addAll(environment.keySet());
                throw errorAt(
                        node,
                        "${" + wanted + "} has no value. Add " + wanted
                                + "=VALUE to the command, or set it in the environment."
                                + Spelling.hint(wanted, known));
            }
            return Matcher.quoteReplacement(value);
        });
    }

    private String scalar(Node node) {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw errorAt(node, "a single value is expected here.");
    }

    private LadingException errorAt(Node node, String what) {
        return new WrongCallException(place(node.getStartMark()) + ": " + what);
    }

    private String place(Optional<Mark> mark) {
        return name + mark.map(at -> ", line " + (at.getLine() + 1)).orElse("");
    }
}
