package io.lading.cli;

import io.lading.Option;
import io.lading.internal.options.JobServers;
import io.lading.internal.server.login.Login;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** {@code --print-job}: writes the job file for a load's arguments, without its secrets. */
final class JobPrinter {
    private static final Set<Option> LEFT_OUT = Set.of(Option.PRINT_JOB, Option.JSON, Option.P);

    private static final String SECRET_SETTING =
            "(?i).*(password|secret|token|secretAccessKey|(secret|encryption|private)[.-]key|account\\.key\\..*)";

    private final Map<String, Object> job = new LinkedHashMap<>();
    private boolean hadPassword;

    private JobPrinter() {}

    static Outcome print(Arguments arguments, Shell shell) {
        // A misspelt option could hold a password where none is looked for.
        JobServers.checkSpelling(arguments.options());
        JobPrinter printer = new JobPrinter();
        printer.job.put(JobFile.VERSION_KEY, Integer.valueOf(JobFile.VERSION));
        printer.put(
                JobFile.INPUT_KEY,
                arguments.operands().stream().map(JobPrinter::literal).toList());
        printer.hadPassword = arguments.has(Option.P);
        arguments.options().asMap().forEach((option, values) -> {
            if (option.isFlag() && !LEFT_OUT.contains(option)) {
                printer.job.put(option.word(), true);
            } else if (!option.isFlag()) {
                printer.put(
                        option.word(),
                        values.stream()
                                .flatMap(value -> printer.shown(option, value))
                                .toList());
            }
        });
        if (printer.hadPassword) {
            shell.print("# The password is left out. Give it by password-file, MYSQL_PWD or -p.");
        }
        DumpSettings settings = DumpSettings.builder()
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setSplitLines(false)
                .build();
        shell.out().print(new Dump(settings).dumpToString(printer.job));
        return Outcome.DONE;
    }

    private void put(String key, List<String> values) {
        if (!values.isEmpty()) {
            job.put(key, values.size() == 1 ? values.get(0) : new ArrayList<>(values));
        }
    }

    private Stream<String> shown(Option option, String value) {
        if (option == Option.TO || option == Option.REPLICA) {
            hadPassword |= Login.holdsPassword(value);
            return Stream.of(literal(Login.withoutPasswords(value)));
        }
        if (option == Option.LINEAGE) {
            URI collector = LineageSink.collector(value);
            boolean mayHoldKey = collector != null && collector.getRawQuery() != null;
            return Stream.of(mayHoldKey ? literal(value.split("\\?", 2)[0]) + "?${LINEAGE_QUERY}" : literal(value));
        }
        String name = value.split("=", 2)[0];
        if (option == Option.HADOOP_SETTING && name.matches(SECRET_SETTING)) {
            return Stream.of(withPlaceholder(name));
        }
        if (option != Option.DRIVER_OPTION || !Login.isSecretOption(name) || value.equals(name + "=")) {
            return Stream.of(literal(value)).filter(text -> !text.equalsIgnoreCase("password="));
        }
        if (name.equalsIgnoreCase("password")) {
            hadPassword = true;
            return Stream.empty();
        }
        return Stream.of(withPlaceholder(name));
    }

    private static String withPlaceholder(String name) {
        return name + "=${" + name.replaceAll("(?<=[a-z])(?=[A-Z])|\\W", "_").toUpperCase(Locale.ROOT) + "}";
    }

    private static String literal(String text) {
        return text.replace("${", "$${");
    }
}
