package io.lading.cli;

import io.lading.LadingException;
import io.lading.Option;
import io.lading.Options;
import io.lading.WrongCallException;
import io.lading.internal.server.login.MisplacedPassword;
import io.lading.spi.Logins;
import io.lading.spi.Spelling;
import java.io.File;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** One command's options and operands, as they were typed. */
record Arguments(Command command, Options options, List<String> operands) {
    static {
        // Every value is read as text, so picocli need not look for other types' classes.
        System.setProperty("picocli.converters.excludes", "java.*");
        System.setProperty("picocli.disable.closures", "true");
    }

    /** Reads the arguments after the command's name. */
    static Arguments parse(Command command, List<String> words) {
        CommandSpec specification = CommandSpec.create().interpolateVariables(false);
        specification.parser().expandAtFiles(false).posixClusteredShortOptionsAllowed(false);
        Map<Option, List<String>> given = new EnumMap<>(Option.class);
        for (Option option : command.options()) {
            specification.addOption(specify(option, given));
        }
        specification.addPositional(PositionalParamSpec.builder()
                .index("0..*")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .build());
        ParseResult result;
        try {
            result = new CommandLine(specification).parseArgs(words.toArray(new String[0]));
        } catch (ParameterException e) {
            throw explain(command, e);
        }
        if (given.containsKey(Option.HELP)) {
            return new Arguments(command, Options.NONE.with(Option.HELP), List.of());
        }
        List<String> operands = result.matchedPositionalValue(0, command == Command.STREAM ? List.of("-") : List.of());
        Arguments arguments = of(command, given, operands);
        arguments.refusePasswordAfterPrompt(words);
        return arguments;
    }

    /** Refuses options and operands that the command cannot take. */
    static Arguments of(Command command, Map<Option, List<String>> given, List<String> operands) {
        Options options = Options.of(given);
        Logins.refuseUrls(operands);
        if (command.takesInputs()) {
            operands.forEach(MisplacedPassword::refuseInFileName);
        }
        boolean fits = (command.takesInputs() || command == Command.RUN)
                ? !operands.isEmpty()
                : operands.size() == (command.operands.isEmpty() ? 0 : 1);
        if (!fits || operands.contains("")) {
            throw new WrongCallException("Expected: " + Help.usage(command) + ". For example: " + ShellWords.program()
                    + " " + command.examples.lines().findFirst().orElseThrow());
        }
        return new Arguments(command, options, operands);
    }

    boolean has(Option option) {
        return options.has(option);
    }

    Optional<String> value(Option option) {
        return options.value(option);
    }

    List<String> values(Option option) {
        return options.values(option);
    }

    static LadingException takesNoValue(Option flag) {
        return new WrongCallException(flag + " takes no value. Give it alone, or leave it out.");
    }

    static LadingException needsValue(Option option) {
        return new WrongCallException(option + " needs a value: " + option + " " + option.label + ".");
    }

    private static OptionSpec specify(Option option, Map<Option, List<String>> given) {
        String[] names = switch (option) {
            case HELP -> new String[] {"--help", "-h"};
            case USER -> new String[] {"--user", "-u"};
            default -> new String[] {option.toString()};
        };
        OptionSpec.Builder builder = OptionSpec.builder(names)
                .userObject(option)
                .preprocessor((rest, command, specified, info) ->
                        take(option, "=".equals(info.get("separator")), rest, given));
        return option.isFlag()
                ? builder.type(boolean[].class).arity("0").build()
                : builder.type(List.class)
                        .auxiliaryTypes(String.class)
                        .arity("1")
                        .build();
    }

    /**
     * Notes an option, and says whether picocli has nothing left to do. It would take {@code --atomic=false} for the
     * flag, and the value in {@code --null=--} for the end of the options.
     */
    private static boolean take(
            Option option, boolean valueIsAttached, List<String> rest, Map<Option, List<String>> given) {
        if (option.isFlag() && valueIsAttached) {
            throw takesNoValue(option);
        }
        List<String> values = given.computeIfAbsent(option, first -> new ArrayList<>());
        if (!option.isFlag() && !rest.isEmpty()) {
            int next = rest.size() - 1;
            values.add(valueIsAttached ? rest.remove(next) : rest.get(next));
        }
        return valueIsAttached;
    }

    /** In {@code -p secret} the password is an operand, and a message about the missing file would print it. */
    private void refusePasswordAfterPrompt(List<String> words) {
        int next = words.indexOf(Option.P.toString()) + 1;
        if (has(Option.P) && (operands.size() > 1 || command == Command.STREAM) && next < words.size()) {
            String word = words.get(next);
            if (operands.contains(word) && !word.matches("-|.*[*/].*") && !new File(word).exists()) {
                throw new WrongCallException("What follows -p is no file, and a password cannot follow -p.");
            }
        }
    }

    /** picocli's own messages quote whole arguments, which may hold a password. */
    private static LadingException explain(Command command, ParameterException failure) {
        if (failure.getCause() instanceof LadingException own) {
            return own;
        }
        if (failure instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            return unknownOption(command, unmatched.getUnmatched().get(0));
        }
        if (failure instanceof MissingParameterException missing
                && missing.getMissing().get(0).userObject() instanceof Option option) {
            return needsValue(option);
        }
        return new WrongCallException("The options cannot be read. " + Help.pointer(command));
    }

    private static LadingException unknownOption(Command command, String word) {
        String name =
                word.startsWith("--") ? word.split("[^\\w-]", 2)[0] : word.substring(0, Math.min(2, word.length()));
        if (name.equals("-p") || name.equals("--password")) {
            return new WrongCallException(
                    "A password cannot follow " + name + ". Use -p alone, --password-file, or MYSQL_PWD.");
        }
        return new WrongCallException(command + " has no option " + name + ". "
                + Spelling.suggestion(name, command.options()).orElse(Help.pointer(command)));
    }
}
